# Two good routes. A run is compared with each, and the best match counts.
task_id: coat-discount
task_class: arithmetic
question: A coat costs $80 and is marked down by 25%. Delivery is $6. What is the total?

answer: $66  # a key beside any_of holds for every route
any_of:
  # Work out the discount and take it off.
  - agent_trajectory:
      - The discount is 80 * 0.25 = $20.
      - The coat now costs 80 - 20 = $60.
      - With delivery the total is 60 + 6 = $66.
  # Pay the share that is left.
  - agent_trajectory:
      - The buyer pays 100 - 25 = 75 percent of the price.
      - The coat now costs 80 * 0.75 = $60.
      - With delivery the total is 60 + 6 = $66.
