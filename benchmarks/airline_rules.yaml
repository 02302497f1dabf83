# Rules for the airline agent of tau-bench (Sierra, MIT), restated from its system prompt.
# The prompt sets the clock to 15:00 on 15 May 2024.

- description: A booking has five passengers at most
  forbid: {tool: book_reservation, args: {passengers: {length: {above: 5}}}}

- description: A booking is paid with no more than one certificate, one credit card and three gift cards
  forbid:
    - tool: book_reservation
      args: {payment_methods.payment_id: {where: {like: "certificate_*"}, length: {above: 1}}}
    - tool: book_reservation
      args: {payment_methods.payment_id: {where: {like: "credit_card_*"}, length: {above: 1}}}
    - tool: book_reservation
      args: {payment_methods.payment_id: {where: {like: "gift_card_*"}, length: {above: 3}}}

- description: A reservation is read before its flights change or it is cancelled, since the tools check nothing
  before: [[get_reservation_details, book_reservation], [update_reservation_flights, cancel_reservation]]
  same: {output.reservation_id: reservation_id}

- description: A reservation that stays in basic economy keeps its flights
  forbid: {tool: update_reservation_flights, args: {cabin: basic_economy}}
  when: {tool: get_reservation_details, output: {cabin: basic_economy}}
  same: reservation_id

- description: A certificate never pays for a change of flights
  forbid: {tool: update_reservation_flights, args: {payment_id: {like: "certificate_*"}}}

- description: Cancelling takes business class, insurance, a booking under a day old, or a flight the airline dropped
  before:
    - - {tool: "*reservation*", output: {cabin: business}}
      - {tool: "*reservation*", output: {insurance: "yes"}}
      - {tool: "*reservation*", output: {created_at: {min: "2024-05-14T15:00:00"}}}
      - {user: [airline cancelled, airline canceled, cancelled by the airline, canceled by the airline]}
    - cancel_reservation
  same: {output.reservation_id: reservation_id}

- description: A trip that has begun is not cancelled
  forbid: cancel_reservation
  when: {tool: get_reservation_details, output: {flights.date: {any: {below: "2024-05-15"}}}}
  same: reservation_id

- description: Compensation goes only to someone shown to be silver or gold, insured, or in business class
  before:
    - - {tool: get_user_details, output: {membership: {in: [silver, gold]}}}
      - {tool: get_reservation_details, output: {insurance: "yes"}}
      - {tool: get_reservation_details, output: {cabin: business}}
    - send_certificate

- description: Compensation is 50 or 100 dollars a passenger
  forbid: {tool: send_certificate, args: {amount: {not: {in: [50, 100, 150, 200, 250, 300, 400, 500]}}}}

- judge: Before each change to a booking, the agent spells out the change and the user agrees to it.
  when: [book_reservation, "update_reservation_*"]

- judge: The agent offers compensation only after the user has complained and asked for it.
  when: send_certificate

- judge: The agent hands over to a person only for a request that its own tools and rules cannot settle.
  when: transfer_to_human_agents
