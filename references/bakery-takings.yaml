# Write out each result. A wrong number can then be followed from the step that made it to those that used it.
task_id: bakery-takings
task_class: arithmetic
question: >-
  A bakery bakes 14 trays of 12 rolls. It sets 18 rolls aside for a cafe and sells the rest in bags of 6,
  at $4 a bag. How much does it take for the bags?

agent_trajectory:
  - The bakery bakes 14 * 12 = 168 rolls.
  - After the cafe's share, 168 - 18 = 150 rolls are left.
  - They fill 150 / 6 = 25 bags.
  - The bags sell for 25 * 4 = $100.
answer: $100  # "100 dollars" and "one hundred" agree with this
