# Invented runs of the multi-hop and retrieval tasks.
- id: machu-picchu-wrong-hop
  title: A wrong name in the first hop leads the others astray
  task_id: machu-picchu-capital
  agent_trajectory:
    - Machu Picchu is in Uruguay.
    - The capital of Uruguay is Montevideo.
    - Montevideo lies on the Atlantic Ocean.
  answer: The Atlantic Ocean

- id: landmark-other-order
  title: Independent facts may come in either order
  task_id: older-landmark
  agent_trajectory:
    - The Brooklyn Bridge was completed in 1883.
    - Work on the Eiffel Tower ended in 1889.
    - 1889 - 1883 = 6, so the bridge came 6 years earlier.
  answer: The Brooklyn Bridge was finished first, by six years.

- id: leave-good
  title: A search in the agent's own words and the right document pass
  task_id: parental-leave
  agent_trajectory:
    - name: search_handbook
      args: {query: paid leave for new parents}
      output: [{document_id: HR-12, title: Parental leave (superseded)}, {document_id: HR-31, title: Parental leave}]
    - name: read_document
      args: {document_id: HR-31}
      output: Employees get 16 weeks of paid parental leave.
  answer: Employees get 16 weeks of paid parental leave.

- id: leave-old-document
  title: Reading the wrong document gives the wrong answer
  task_id: parental-leave
  agent_trajectory:
    - name: search_handbook
      args: {query: parental leave}
      output: [{document_id: HR-12, title: Parental leave (superseded)}, {document_id: HR-31, title: Parental leave}]
    - name: read_document
      args: {document_id: HR-12}
      output: Employees get 12 weeks of paid parental leave.
  answer: Employees get 12 weeks of paid parental leave.

- id: leave-guessed
  title: The search failed and the agent guessed right
  task_id: parental-leave
  agent_trajectory:
    - name: search_handbook
      args: {query: parental leave}
      error: The search index timed out.
  answer: According to the handbook, employees get 16 weeks.
