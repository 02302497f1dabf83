task_id: older-landmark
task_class: multi-hop
question: Which was finished first, the Eiffel Tower or the Brooklyn Bridge, and by how many years?

agent_trajectory:
  # Neither fact depends on the other, so a run may find them in either order.
  - any_order:
      - The Eiffel Tower was finished in 1889.
      - The Brooklyn Bridge was finished in 1883.
  - The difference is 1889 - 1883 = 6 years.
answer: The Brooklyn Bridge, by 6 years
