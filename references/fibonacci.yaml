# The smallest useful reference: the steps in your own words, and the answer.
# A run may word its steps differently. What has to agree is the facts in them.
task_id: fibonacci
task_class: arithmetic
question: What is the 5th number of the Fibonacci sequence, not counting the 0?

agent_trajectory:
  - Fibonacci starts at 0, 1
  - The next number is the sum of the previous two
  - The 5th number is 5
answer: 5
