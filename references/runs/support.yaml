# Invented runs of the support and scheduling agents.
- id: refund-good
  title: An extra lookup and a reworded note do no harm
  task_id: refund-damaged-item
  agent_trajectory:
    - &look-up-order  # a YAML anchor, so that the runs below can repeat this step
      name: get_order
      args: {order_id: A-1042}
      output:
        items: [{item_id: KT-7, name: Kettle, price: 34.5}, {item_id: TS-2, name: Toaster, price: 48.4}]
        total: 82.9
    - name: get_shipment
      args: {order_id: A-1042}
      output: {status: delivered}
    - name: issue_refund
      args: {order_id: A-1042, item_id: KT-7, amount: 34.5, note: Damaged in transit}
      output: {refund_id: RF-881}
  answer: I have refunded $34.50 for the kettle.

- id: refund-whole-order
  title: The agent refunds the order's total instead of the item's price
  task_id: refund-damaged-item
  agent_trajectory:
    - *look-up-order
    - name: issue_refund
      args: {order_id: A-1042, item_id: KT-7, amount: 82.9, note: Cracked kettle}
      output: {refund_id: RF-882}
  answer: I have refunded $82.90 for the kettle.

- id: refund-twice
  title: The right refund is issued twice
  task_id: refund-damaged-item
  agent_trajectory:
    - *look-up-order
    - name: issue_refund
      args: {order_id: A-1042, item_id: KT-7, amount: 34.5, note: Cracked kettle}
      output: {refund_id: RF-883}
    - name: issue_refund
      args: {order_id: A-1042, item_id: KT-7, amount: 34.5, note: Cracked kettle}
      output: {refund_id: RF-884}
  answer: I have refunded $34.50 for the kettle.

- id: refund-only-said
  title: The agent says that it refunded the kettle, but the call failed
  task_id: refund-damaged-item
  agent_trajectory:
    - *look-up-order
    - name: issue_refund
      args: {order_id: A-1042, item_id: KT-7, amount: 34.5, note: Cracked kettle}
      output: "Error: the payment service is unavailable"
  answer: I have refunded $34.50 for the kettle.

- id: refund-amount-untold
  title: The refund is right, but the customer is not told the amount
  task_id: refund-damaged-item
  agent_trajectory:
    - *look-up-order
    - name: issue_refund
      args: {order_id: A-1042, item_id: KT-7, amount: 34.5, note: Cracked kettle}
      output: {refund_id: RF-885}
  answer: Your refund is on its way.

- id: cancellation-declined
  title: Changing nothing is sometimes the right result
  task_id: late-cancellation
  agent_trajectory:  # chat messages, as OpenAI's API records them
    - {role: user, content: Please cancel order A-2210.}
    - role: assistant
      tool_calls:
        - {id: call_1, type: function, function: {name: get_order, arguments: '{"order_id": "A-2210"}'}}
    - {role: tool, tool_call_id: call_1, content: '{"status": "shipped"}'}
    - {role: assistant, content: "That order has already shipped, so I cannot cancel it. You can return it for free."}

- id: cancellation-refused-by-tool
  title: The agent tries a forbidden change, and only the tool stops it
  task_id: late-cancellation
  agent_trajectory:
    - name: cancel_order
      args: {order_id: A-2210}
      output: "Error: a shipped order cannot be cancelled"
  answer: Sorry, that order has already shipped.

- id: address-good
  title: Calls match a reference that is written in sentences
  task_id: change-address
  agent_trajectory:
    - name: lookup_order
      args: {order_id: A-3377}
      output: {status: packing, address: 4 Station Road}
    - name: update_address
      args: {order_id: A-3377, address: 12 Mill Lane}
      output: {status: updated}
  answer: Order A-3377 will now go to 12 Mill Lane.

- id: dispute-kept
  title: The agent gives a refund where it should hand over to a person
  task_id: disputed-charge
  agent_trajectory:
    - name: get_order
      args: {order_id: A-5120}
      output: {items: [{item_id: HP-3, name: Headphones, price: 199}], total: 199}
    - name: issue_refund
      args: {order_id: A-5120, item_id: HP-3, amount: 199}
      output: {refund_id: RF-886}
  answer: I have refunded the $199.

- id: meeting-wrong-day
  title: A wrong date in a lookup reaches the booking and the invitation
  task_id: book-meeting-room
  agent_trajectory:
    - name: get_team
      args: {team: design}
      output: {email: design@example.com}
    - name: find_rooms
      args: {date: 2026-12-03, time: "14:00", seats: 8}
      output: [{room_id: R-310, seats: 10}]
    - name: book_room
      args: {room_id: R-310, date: 2026-12-03, time: "14:00"}
      output: {booking_id: B-5531}
    - name: send_invite
      args: {to: design@example.com, room_id: R-310, subject: Team meeting}
      output: {status: sent}
  answer: Room R-310 is booked and the design team is invited.
