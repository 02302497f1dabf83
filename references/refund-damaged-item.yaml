# A support agent. Calls that change something decide the outcome; an extra lookup does no harm.
task_id: refund-damaged-item
task_class: support
question: The kettle in order A-1042 arrived cracked. Please refund it.

agent_trajectory:
  - name: get_order
    args: {order_id: A-1042}
  - name: get_refund_policy  # no args: any will do
    optional: true
  - name: issue_refund
    args: {order_id: A-1042, item_id: KT-7, amount: 34.5, note: Arrived cracked}
    ignore: [note]  # every run words this differently
must_mention: [34.50]  # what the customer has to be told; numbers compare by value
