# A procedure has no answer. The steps are the result, so each must be there, in this order.
task_id: replace-memory
task_class: procedure
question: How do I replace the memory module in a desktop computer?

agent_trajectory:
  # A step with a flag is written with "text".
  - text: Back up your files.
    optional: true
  - Shut the computer down and unplug the power cable.
  - Remove the side panel of the case.
  - Release the clips and lift out the old module.
  - Press the new module into the slot until it clicks.
  - Refit the side panel.
