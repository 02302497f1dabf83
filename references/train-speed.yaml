# Only the answer is known, so the path is unchecked. Arithmetic that a run writes out must still be true.
task_id: train-speed
task_class: arithmetic
question: A train covers 210 km in 90 minutes. What is its average speed in km/h?

answer: 140 km/h
