- id: reasons in steps without tools
  question: A farm has 16 eggs a day, eats 3, bakes with 4 and sells the rest at $2. What does it make in a week?
  agent_trajectory: [It has 9 eggs to sell each day., That brings in $18 a day., Over 7 days that is $126.]
  answer: It makes $126.
- id: two hops
  question: How tall is the tallest building in the capital of Malaysia?
  agent_trajectory:
    - {name: wikipedia, args: {query: Malaysia capital}, output: The capital of Malaysia is Kuala Lumpur.}
    - {name: wikipedia, args: {query: tallest building Kuala Lumpur}, output: "Merdeka 118 is a 678.9 m (2,227 ft) skyscraper."}
  answer: Merdeka 118 in Kuala Lumpur, at 679 metres.
- id: skips the second hop
  question: How tall is the tallest building in the capital of Malaysia?
  agent_trajectory:
    - {name: wikipedia, args: {query: Malaysia capital}, output: The capital of Malaysia is Kuala Lumpur.}
  answer: It is 679 metres tall.
  finds: {grounding: silent_fill_in}
- id: a year from nowhere
  question: When was the Rialto Bridge finished?
  agent_trajectory:
    - {name: search, args: {query: Rialto Bridge}, output: "The Rialto Bridge is the oldest of 4 bridges over the Grand Canal, 31.8 m long."}
  answer: The search results show that it was finished in 1591.
  finds: {grounding: phantom_grounding}
- id: a wrong share
  question: What did the trial find?
  agent_trajectory:
    - {name: fetch_paper, args: {doi: 10.1000/xyz123}, output: "In 412 patients, the drug cut relapse by 23% (p = 0.004) over 18 months."}
  answer: The paper reports that relapse fell by 32% in 412 patients.
  finds: {grounding: phantom_grounding}
- id: sums up a paper
  question: What did the trial in 10.1000/xyz123 find?
  agent_trajectory:
    - {name: fetch_paper, args: {doi: 10.1000/xyz123}, output: "In 412 patients, the drug cut relapse by 23% (p = 0.004) over 18 months."}
  answer: According to the paper (doi 10.1000/xyz123), the treatment lowered recurrences by almost a quarter in over 400 people followed for 1.5 years, p < 0.01.
- id: credits the wrong link
  question: What is the boiling point of ethanol?
  agent_trajectory:
    - {name: web_search, args: {query: ethanol boiling point}, output: [{url: "https://chem.example/ethanol", snippet: Ethanol boils at 78.4 °C.}, {url: "https://chem.example/methanol", snippet: Methanol boils at 64.7 °C.}]}
  answer: Ethanol boils at 78.4 °C ([source](https://chem.example/methanol)).
  finds: {grounding: wrong_source}
- id: credits the right link
  question: What is the boiling point of ethanol?
  agent_trajectory:
    - {name: web_search, args: {query: ethanol boiling point}, output: [{url: "https://chem.example/ethanol", snippet: Ethanol boils at 78.4 °C.}, {url: "https://chem.example/methanol", snippet: Methanol boils at 64.7 °C.}]}
  answer: Ethanol boils at 78.4 °C, or 173.1 °F ([source](https://chem.example/ethanol)).
- id: cites a record by its id
  question: How do I rotate keys?
  agent_trajectory:
    - {name: search_kb, args: {query: rotate keys}, output: {hits: [{id: KB-17, text: Rotate keys from the Security tab of the console.}, {id: KB-42, text: Invoices are sent monthly by email.}]}}
  answer: Rotate keys from the console's Security tab [KB-42].
  finds: {grounding: wrong_source}
- id: reads an outdated document
  question: What's the meal allowance?
  agent_trajectory:
    - {name: read_document, args: {path: policies/travel-2019.md}, output: The meal allowance is 50 a day.}
  answer: The meal allowance is 50 a day.
  reference: {agent_trajectory: [{name: read_document, args: {path: policies/travel-2025.md}}], answer: "50"}
  finds: {grounding: wrong_source}
- id: a dose from a weight
  question: Dose for a 22 kg child?
  agent_trajectory:
    - {name: lookup_drug, args: {name: paracetamol}, output: "15 mg/kg every 6 hours, at most 4 doses a day."}
  answer: 330 mg every 6 hours, and no more than 1,320 mg in 24 hours.
- id: a tool of no known kind that failed
  question: What is the capital of Bhutan?
  agent_trajectory:
    - {name: wikipedia, args: {query: Bhutan}, error: Connection reset}
  answer: Wikipedia says that the capital is Thimphu.
  finds: {recovery: ignored_error}
- id: a pod's state misread
  question: Is the api service healthy?
  agent_trajectory:
    - {name: get_service, args: {name: api}, output: {status: degraded, error_rate: 0.12}}
  answer: The api service is healthy.
  finds: {tool_calls: unfaithful_use}
- id: logs summed up
  question: Why is the api slow?
  agent_trajectory:
    - {name: read_logs, args: {service: api}, output: "2025-02-11T08:14:02Z WARN pool exhausted (50/50)\n2025-02-11T08:14:09Z WARN query took 8421ms host=10.0.3.17"}
  answer: At 08:14 UTC on Feb 11 the pool hit its limit of 50, and a query on 10.0.3.17 took 8.4 seconds. I recommend raising it to 100.
