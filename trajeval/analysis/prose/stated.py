"""The answer that a piece of reasoning states."""

import re

_BOX = re.compile(r"\\(?:boxed|fbox) ?\{")
_BRACE = re.compile(r"(?<!\\)[{}]")
_MARKER = re.compile(
    r"""^\#{4}[ ]?(?=[-$\d])
    | <answer>
    | (?:^|(?<=[.!*#]))[ ]?(?:(?:final|the|my|correct)[ ]){0,2}(?:answer|solution|result)\**[ ]?[:：]\**
    | \b(?:answer|solution(?=[ ]is[ ](?:choice|option))|(?:correct|best|right)[ ](?:choice|option))
      (?:[ ]to[ ](?:the|this|your)[ ]\w+)?
      [ ](?:is|would[ ]be|must[ ]be|=)(?![a-z]):?
    | 答案[是为：:]""",
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)
# A full stop after an initial or a short title ends no sentence.
SENTENCE_END = re.compile(r"(?<!\b[A-Z]\.)(?<!\b[DMSJ][rt]\.)(?<!\bMrs\.)(?<=[.!?。])\s+(?![a-z])|\n+|</answer>")
_RETRACTION = re.compile(r"\b(?:wait|actually|however|but|no|wrong|incorrect|correction|instead|or)\b", re.IGNORECASE)
_DOUBT = re.compile(
    r"\b(?:not|if|whether|unless|suppose|assume|doubt|wrong|incorrect)\b[^,.:;]*$|n['’]t\b[^,.:;]*$", re.I
)


def stated_answer(text: str) -> str | None:
    """What a last step gives as the answer: what it boxes or announces, else its last sentence that has a figure."""
    if marked := marked_answer(text):
        return marked
    sentences = [sentence.strip() for sentence in SENTENCE_END.split(text) if any(map(str.isalnum, sentence))]
    with_figures = [sentence for sentence in sentences if any(map(str.isdigit, sentence))]
    # A figure in an earlier sentence may be only a step towards a conclusion in words.
    return sentences[-1] if with_figures and with_figures[-1] is sentences[-1] else text.strip() or None


def without_answer_line(text: str) -> str:
    """A step without a last line that only announces the answer."""
    body, _, last = text.rstrip().rpartition("\n")
    return body if body.strip() and _MARKER.match(last) else text


def marked_answer(text: str) -> str | None:
    """The last answer that is boxed, or announced as in "The answer is 5" or "Answer: 5", and not taken back."""
    if boxes := list(_BOX.finditer(text)):
        depth = 1
        for brace in _BRACE.finditer(text, boxes[-1].end()):
            depth += 1 if brace[0] == "{" else -1
            if not depth:
                return text[boxes[-1].end() : brace.start()].strip() or None
    markers = list(_MARKER.finditer(text))
    if not markers or _DOUBT.search(text[max(markers[-1].start() - 60, 0) : markers[-1].start()]):
        return None
    answer, *rest = SENTENCE_END.split(text[markers[-1].end() :].lstrip(), maxsplit=1)
    if rest and _RETRACTION.match(rest[0]):
        return None
    if rest and answer in ("\\[", "$$"):
        answer = rest[0].partition("\\]" if answer == "\\[" else "$$")[0]
    return answer.strip().removesuffix(".").strip() or None
