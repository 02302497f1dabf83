# Sentences can stand for calls. This suits a reference written before the tools have their final names.
task_id: change-address
task_class: support
question: Send order A-3377 to 12 Mill Lane instead.

agent_trajectory:
  - Look up order A-3377
  - Update the address of order A-3377 to 12 Mill Lane
