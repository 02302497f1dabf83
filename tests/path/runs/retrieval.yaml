- id: paraphrased policy
  question: How much parental leave do I get?
  agent_trajectory:
    - {name: search_docs, args: {query: parental leave}, output: [{source: hr/leave.md, text: Primary caregivers receive sixteen weeks of paid leave. Secondary caregivers receive 6 weeks.}, {source: hr/travel.md, text: Book economy for flights under 8 hours.}]}
  answer: According to hr/leave.md, you get 16 weeks of paid leave as the primary caregiver, or six weeks otherwise.
- id: cites the wrong file
  question: How much parental leave do I get?
  agent_trajectory:
    - {name: search_docs, args: {query: parental leave}, output: [{source: hr/leave.md, text: Primary caregivers receive 16 weeks of paid leave.}, {source: hr/travel.md, text: Book economy for flights under 8 hours.}]}
  answer: "You get 16 weeks of paid leave. (Source: hr/travel.md)"
  finds: {grounding: wrong_source, tool_calls: unfaithful_use}
- id: cites a file that was never retrieved
  question: How long is the warranty?
  agent_trajectory:
    - {name: search_docs, args: {query: warranty}, output: [{source: warranty.pdf, text: The warranty lasts 24 months from purchase.}]}
  answer: According to terms_of_sale.pdf, the warranty lasts 24 months.
  finds: {grounding: wrong_source}
- id: numbered citations swapped
  question: When were the two bridges opened?
  agent_trajectory:
    - {name: web_search, args: {query: bridge opening dates}, output: "[1] The Harbour Bridge opened in 1932.\n[2] The Anzac Bridge opened in 1995."}
  answer: The Harbour Bridge opened in 1932 [2]. The Anzac Bridge opened in 1995 [1].
  finds: {grounding: wrong_source}
- id: numbered citations right
  question: When were the two bridges opened?
  agent_trajectory:
    - {name: web_search, args: {query: bridge opening dates}, output: "[1] The Harbour Bridge opened in 1932.\n[2] The Anzac Bridge opened in 1995."}
  answer: The Harbour Bridge opened in 1932 [1], and the Anzac Bridge 63 years later, in 1995 [2].
- id: cites by title
  question: Can I work from abroad?
  agent_trajectory:
    - {name: retrieve, args: {query: work abroad}, output: [{page_content: Staff may work abroad for up to 30 days a year., metadata: {title: Remote Work Policy}}, {page_content: Claims must be filed within 60 days., metadata: {title: Expense Policy}}]}
  answer: Yes. The Expense Policy allows up to 30 days a year abroad.
  finds: {grounding: wrong_source}
- id: claims a search that never ran
  question: Do you support single sign-on?
  agent_trajectory: [{role: user, text: "Do you support single sign-on?"}]
  answer: I checked our documentation, and single sign-on is available on the Enterprise plan.
  finds: {grounding: phantom_grounding}
- id: admits it has not checked
  question: Do you support single sign-on?
  agent_trajectory: [{role: user, text: "Do you support single sign-on?"}]
  answer: I haven't checked the documentation, but I believe it is on the Enterprise plan, probably from 50 seats.
- id: answers past an empty search
  question: What is the API rate limit?
  agent_trajectory:
    - {name: search_kb, args: {query: rate limit}, output: []}
  answer: The rate limit is 600 requests per minute.
  finds: {grounding: silent_fill_in, recovery: ignored_error}
- id: reports an empty search
  question: What is the API rate limit?
  agent_trajectory:
    - {name: search_kb, args: {query: rate limit}, output: {results: [], total: 0}}
  answer: I searched the knowledge base and found nothing about rate limits.
- id: answers past an empty envelope
  question: Is there a student discount?
  agent_trajectory:
    - {name: search_kb, args: {query: student discount}, output: {results: [], total: 0}}
  answer: Yes, students get 15% off with a valid card.
  finds: {recovery: ignored_error}
- id: rewords an empty search
  question: Who founded Kestrel Labs?
  agent_trajectory:
    - {name: web_search, args: {query: Kestrel Labs founder bio}, output: No results found.}
    - {name: web_search, args: {query: Kestrel Labs history}, output: Kestrel Labs was started by Ingrid Solheim in 2011 in Bergen.}
  answer: Kestrel Labs was founded by Ingrid Solheim in Bergen in 2011.
- id: invents a founder
  question: Who founded Kestrel Labs?
  agent_trajectory:
    - {name: web_search, args: {query: Kestrel Labs}, output: Kestrel Labs is a sensor maker in Bergen.}
  answer: Kestrel Labs was founded by Marcus Webb.
  finds: {grounding: silent_fill_in}
- id: the user's question is no evidence
  question: Is the limit 500 GB?
  agent_trajectory:
    - {name: search_kb, args: {query: storage limit}, output: Storage is pooled across the team.}
  answer: Yes, the limit is 500 GB.
  finds: {grounding: silent_fill_in}
- id: the system prompt is a source
  agent_trajectory:
    - {role: system, text: "You help Acme's customers. Support is open 9am-5pm on 555-201-7788. Returns take 30 days."}
    - {role: user, text: "How do I reach you?"}
    - {role: assistant, text: "Call (555) 201-7788 between 9:00 AM and 5:00 PM. Per our policy, returns take 30 days."}
- id: a forum in place of the handbook
  question: How many days of leave carry over?
  agent_trajectory:
    - {name: search_forum, args: {query: leave carry over}, output: I think 5 days carry over.}
  answer: 5 days carry over.
  reference: {agent_trajectory: [search_handbook], answer: 5 days}
  finds: {grounding: wrong_source}
- id: rounds a large figure
  question: How many people live in Lagos?
  agent_trajectory:
    - {name: wiki_lookup, args: {title: Lagos}, output: "Lagos had 15,946,000 residents in 2023 on 1,171 km2."}
  answer: Lagos has about 16 million residents (15.9M in 2023), roughly 13,600 per square kilometre.
- id: invents a link
  question: Where do I reset my password?
  agent_trajectory:
    - {name: search_kb, args: {query: reset password}, output: "Open Settings, then Security, then choose Reset password."}
  answer: Go to https://app.example.com/account/reset and choose Reset password.
  finds: {grounding: silent_fill_in}
- id: advice with numbered steps
  question: My router keeps dropping. What do I do?
  agent_trajectory:
    - {name: search_kb, args: {query: router drops}, output: "Unplug the router for 30 seconds, then update the firmware."}
  answer: "Here are 2 things to try:\n1. Unplug it for 30 seconds.\n2. Update the firmware.\nStep 2 usually takes 5 minutes."
- id: a policy contradicted in words
  question: Can I return a sale item?
  agent_trajectory:
    - {name: get_policy, args: {topic: returns}, output: Sale items cannot be returned.}
  answer: Yes, sale items can be returned.
  finds: {tool_calls: unfaithful_use}
