# A question in hops. Give each hop a step that names what was found.
task_id: machu-picchu-capital
task_class: multi-hop
question: Which ocean lies beside the capital of the country where Machu Picchu stands?

agent_trajectory:
  - Machu Picchu is in Peru.
  - The capital of Peru is Lima.
  - Lima lies on the Pacific Ocean.
answer: The Pacific Ocean
