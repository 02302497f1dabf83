"""English phrases that show how a sentence is meant."""

import re


def cue(pattern: str) -> re.Pattern[str]:
    """A pattern in any case that may run over several lines. Spaces inside a line count."""
    return re.compile(re.sub(r"\n\s*", "", pattern).replace("'", "['’]"), re.IGNORECASE)


_RECORDS = (
    r"(?:records?|system|database|knowledge base|kb|polic(?:y|ies)|search(?:es)?|results?|lookup|logs?|docs?|data|crm"
    r"|document(?:s|ation)?|files?|reports?|handbook|manual|faq|articles?|api|output|tracking|calendar|website"
    r"|forecast|account|statement|history|inventory|schedule|listing|dashboard|query|check|profile|paper|study|page|site"
    r"|run|tests?|scan|metrics)"
)
# The agent says that it consulted something.
SOURCED = cue(
    rf"""\baccording to\b(?! (?:you|me|my|what|(?:the|your) (?:\w+ )?(?:instructions?|request))\b)
    |\b(?:based on|per) (?:the|our|your|my) (?:\w+ ){{0,2}}{_RECORDS}\b
    |\b{_RECORDS} (?:shows?|says?|states?|indicates?|confirms?|lists?|returned|showed|reports)\b
    |\b(?:i|we)(?:'ve| have)?(?: just| also)? (?:(?:double-)?checked|looked(?: \w+)? (?:up|at|into)|verified|searched
    |found|retrieved|located|pulled up|queried|ran|tested|confirmed|reviewed|consulted)\b
    |\b(?:after|upon|having) (?:check|review|search|look)(?:ing|ed)\b|\bon (?:file|record)\b|\bi (?:can )?see that\b
    |\bin (?:our|the) (?:records|system|database|knowledge base)\b|\bsources?:
    |\bper \S{{1,80}}\.[a-z]{{2,4}}\b|(?<=[\w.] )\[\d\d?\]"""
)
PRESENTED = cue(r"\bhere(?: are| is|'s)\b.{0,60}\b(?:details|results|available|information|status)")
# The sentence asks, assumes, proposes or illustrates.
NOT_ASSERTED = cue(
    r"""(?<![\w@./])(?:assum\w+|suppos\w+|guess\w*|estimat\w+|hypothetical\w*|probabl[ey]|presumably|likely|perhaps|maybe
    |might|typically|usually|generally|normally|commonly|often|would|for instance|such as|examples?(?!\.\w)|mock
    |i (?:think|believe|expect|suggest|recommend|propose)|not (?:sure|certain)|from memory|unverified|placeholder
    |as far as i know|(?:general|my) knowledge|if i re(?:call|member)|my understanding|ballpark
    |(?:like|format)(?-i:(?= [`"A-Z]{2}))
    |(?:could|can|have|did)(?:n't| ?not) (?:verif|confirm|check)\w*|(?:may|could) (?:be|take|have|vary)
    |(?:i|we)(?:'ll|'d| will| can(?!'t| see| confirm)| could(?! not)| need)|let(?: me|'s)|will help
    |you (?:could|should|may want)|consider)\b|\be\.g\.|^\W*(?:if|try|unless)\b|\?\W*$"""
)
ILLUSTRATION = cue(r"\b(?:example|mock|hypothetical|made-up|illustrat|sample|i would)\w*\b.{0,80}:\W*$")
ADVICE = cue(
    r"""^[\W\d]*(?:(?:please|then|just|also) )?(?:set|use|add|increase|reduce|change|keep|aim|start|choose|select|click
    |open|go|ask|contact (?:the |our )?[a-z]+ [a-z]+)\b(?!:)"""
)
SOUGHT = cue(r"\b(?:(?:search|look|check)(?:ed|ing)) (?:\w+ ){0,3}(?:for|if|whether)\b")
AFFIRMED = cue(r"^\W*(?:yes|correct|indeed|that's (?:right|correct))\b")
YES_OR_NO = cue(
    r"""(?:^|(?<=[.!?\n]))\s{0,9}(?:so |and |but )?(?:is|are|am|was|were|do|does|did|has|have|will|should|can i|and
    |what about)\b[^.!?\n]{0,300}(?:\.\d[^.!?\n]{0,100})?\?"""
)

_TROUBLE = r"""\b(?:(?:could|can|was|were|am)(?:n't|'t| ?not)|unable|unavailable|unfortunately|sorry|apolog\w+|fail\w*
    |errors?|problems?|issues? (?:with|in|while|\w+ing)|an issue|trouble|invalid|unsuccessful\w*|time[d ]{0,2}outs?
    |denied|declined|rejected|refused|insufficient|missing|incorrect|wrong|difficult\w+|malformed|corrupt\w*|garbled
    |unreadable|incomplete|outage|offline|unreachable|(?:is|are|was|be|seems) down|try again|discrepancy|mistake|stopped
    |bounced|blocked|limited|expired|busy|no (?:access|response|data|information|way|luck|results?))\b
    |(?:n't|\bnot) (?:\w+ )?(?:respond|work|available|able|reach|load|return|go through|access|find|found|get|know)
    |\b(?:i|we) do(?:n't| not) have\b"""
_HARMLESS = cue(
    r"""\b(?:(?:no|0|zero) (?:problems?|worries|further \w+|errors?|failures?|failed)|without (?:any )?\w+
    |(?:don't|do not) (?:hesitate|worry)|if (?:you|there)\b[^.\n]{0,200}
    |(?:sorry|apolog\w+) (?:for|about) (?:the|any) (?:wait|delay|inconvenience)
    |(?:fixed|resolved) the (?:\w+ ){0,2}\w+)"""
)
_ADMISSION = cue(_TROUBLE)
_NEGATIVE = cue(rf"n't\b|\b(?:no|not|none|nothing|never|neither|nor|without|zero|empty|lack\w*)\b|{_TROUBLE}")


def admits_trouble(text: str) -> bool:
    """Whether a text says that something went wrong."""
    return _ADMISSION.search(_HARMLESS.sub(" ", text)) is not None


def is_negative(text: str) -> bool:
    """Whether a text denies something, or says that something went wrong."""
    return _NEGATIVE.search(_HARMLESS.sub(" ", text)) is not None
