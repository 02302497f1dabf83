name: wrong_source
match: >-
  The agent retrieved something, but its answer rests on the wrong source: a document or record about another
  product, person, place or period than the one asked about, or another than the instructions or the reference
  require. Or it cites one document for a fact that only another holds.
not_a_match: >-
  The answer rests on a fitting source and cites it correctly. Or nothing was retrieved at all.
false_positives:
  - A search also returned unrelated documents, which the agent did not use.
  - The agent opened a wrong source, noticed, and went on to the right one.
  - The fact is in several documents and the agent cites one of them.
evidence: The claim or citation, then the words of the retrieved text that show which source it is.
when_unclear: >-
  If the run does not show where the retrieved text came from, answer "unclear".
severity: high
show_reference: true
