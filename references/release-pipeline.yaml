# A bare name stands for a tool or a graph node, with any arguments.
task_id: release-pipeline
task_class: procedure
question: Release version 2.4.0 of the billing service.

agent_trajectory:
  - build_image
  - any_order: [run_tests, scan_image]
  - deploy_production
  - name: post_announcement
    optional: true
