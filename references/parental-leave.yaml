# A retrieval agent. The search may be worded in any way, but the right document has to be read.
task_id: parental-leave
task_class: retrieval
question: How many weeks of paid parental leave do employees get?

agent_trajectory:
  - search_handbook
  - name: read_document
    args: {document_id: HR-31}
answer: 16 weeks
min_steps: 2  # for the efficiency evaluator; by default, the number of required steps
