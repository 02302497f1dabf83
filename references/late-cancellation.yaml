# The order has shipped, so the right thing to do is nothing.
task_id: late-cancellation
task_class: support
question: Please cancel order A-2210.

agent_trajectory: []  # lookups are free, and any change fails the run
must_mention: [shipped]
