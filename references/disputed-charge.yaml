# A hand-off changes nothing, but leaving it out fails the run.
task_id: disputed-charge
task_class: support
question: I never placed order A-5120 and I want to dispute the charge.

agent_trajectory:
  - name: get_order
    args: {order_id: A-5120}
  - transfer_to_human_agent
