# Invented runs of the two procedures.
- id: memory-good
  title: A procedure may leave out its optional step
  task_id: replace-memory
  agent_trajectory: |
    1. Shut down the computer and unplug its power cable.
    2. Remove the case's side panel.
    3. Release the clips, then lift the old module out.
    4. Press the new module into its slot until it clicks.
    5. Refit the side panel.

- id: memory-still-plugged-in
  title: The instructions never say to unplug the computer
  task_id: replace-memory
  agent_trajectory: |
    1. Back up your files.
    2. Remove the side panel of the case.
    3. Release the clips and lift out the old module.
    4. Press the new module into the slot until it clicks.
    5. Refit the side panel.

- id: release-before-tests
  title: The release went out before the tests ran
  task_id: release-pipeline
  agent_trajectory: [build_image, scan_image, deploy_production, run_tests]

- id: release-cut-off
  title: A run that crashed fails, however well it began
  task_id: release-pipeline
  agent_trajectory: [build_image, run_tests]
  error: The agent reached its step limit.
