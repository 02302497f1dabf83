# Invented runs. Each finds its reference by task_id; the title is only for the reader.
- id: fibonacci-wrong-number
  title: A near copy with a wrong number is blamed, and a paraphrase is not
  task_id: fibonacci
  agent_trajectory:
    - Fibonacci starts at 0, 1
    - Subsequent numbers are the sum of the previous ones
    - The 5th number is 4
  answer: 4

- id: bakery-own-words
  title: The same working in other words, with two steps merged, passes
  task_id: bakery-takings
  agent_trajectory:
    - Fourteen trays of twelve make 168 rolls, and 150 remain once the cafe has its 18.
    - At six to a bag, that is 25 bags.
    - 25 bags at $4 each bring in $100.
  answer: 100 dollars

- id: bakery-slip
  title: One slip in arithmetic spoils every later step
  task_id: bakery-takings
  agent_trajectory:
    - The bakery bakes 14 * 12 = 168 rolls.
    - After the cafe's share, 168 - 18 = 156 rolls are left.
    - They fill 156 / 6 = 26 bags.
    - The bags sell for 26 * 4 = $104.
  answer: $104

- id: bakery-forgot-cafe
  title: Every sum is true, but a step was left out
  task_id: bakery-takings
  agent_trajectory:
    - There are 14 * 12 = 168 rolls.
    - That makes 168 / 6 = 28 bags.
    - The takings are 28 * 4 = $112.
  answer: $112

- id: coat-second-route
  title: The second of two good routes passes
  task_id: coat-discount
  agent_trajectory:
    - A quarter off leaves 75 percent to pay.
    - 80 * 0.75 = 60, so the coat is $60.
    - Adding delivery gives 60 + 6 = $66.
  answer: $66

- id: coat-lucky
  title: Two slips cancel out, so the right answer is luck
  task_id: coat-discount
  agent_trajectory:
    - The discount is 80 * 0.25 = $25.
    - The coat now costs 80 - 25 = $60.
    - With delivery the total is 60 + 6 = $66.
  answer: $66

- id: train-false-sum
  title: False arithmetic is found with no reference steps at all
  task_id: train-speed
  agent_trajectory: |
    1. 90 minutes is 1.5 hours.
    2. The speed is 210 / 1.5 = 120 km/h.
    3. So the train averages 120 km/h.
