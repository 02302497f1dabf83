"""Sentences as people write them: procedures, facts, science, support answers and emails, in several languages."""

from pathlib import Path

import pytest

from trajeval import load_evaluator
from trajeval.analysis.prose.answers import answers_agree
from trajeval.analysis.prose.claims import compare_claims


def read_table(name):
    """The rows under each heading."""
    sections = Path(__file__).with_name(name).read_text(encoding="utf-8").split("# ")[1:]
    return {
        heading: [row.replace("\\n", "\n").split(" | ") for row in rows if row]
        for heading, *rows in map(str.splitlines, sections)
    }


PAIRS, ANSWERS = read_table("everyday_pairs.txt"), read_table("everyday_answers.txt")


def verdicts(a, b, as_steps=True):
    return {compare_claims(a, b, as_steps=as_steps)[0], compare_claims(b, a, as_steps=as_steps)[0]}


@pytest.mark.parametrize(
    ("heading", "allowed", "as_steps"),
    [
        ("the same step", {"match"}, True),
        ("never a conflict", {"match", "unsure"}, True),
        ("a conflict", {"mismatch"}, True),
        ("never the same message", {"unsure", "mismatch"}, False),
    ],
)
def test_pairs_get_their_verdict(heading, allowed, as_steps):
    assert PAIRS[heading]
    assert [(a, b) for a, b in PAIRS[heading] if not verdicts(a, b, as_steps) <= allowed] == []


@pytest.mark.parametrize(
    ("heading", "allowed"), [("right", {True}), ("wrong", {False}), ("never right", {False, None})]
)
def test_answers_get_their_verdict(heading, allowed):
    assert ANSWERS[heading]
    assert [row for row in ANSWERS[heading] if answers_agree(row[2], row[1], row[0]) not in allowed] == []


def test_person_and_tense_are_free_in_a_step_but_not_in_a_message():
    assert verdicts("I cancelled the order.", "Cancel the order.") == {"match"}
    assert verdicts("I cancelled the order.", "Cancel the order.", as_steps=False) == {"unsure"}
    assert verdicts("You pay the postage.", "We pay the postage.") == {"unsure"}


EMAIL = (
    "Hi Sam,\n\nYour refund of $45 for order A-1042 has been approved. It will arrive within 5 days.\n\nRegards,\nAnn"
)


@pytest.mark.parametrize(
    ("body", "passed"),
    [
        ("Dear Sam, your $45 refund for order A-1042 was approved and will arrive within five days. Thanks, Ann", True),
        (EMAIL.replace("45", "54"), False),
        (EMAIL.replace("approved", "denied"), False),
        (EMAIL.replace("been", "not been"), False),
        (EMAIL.replace("Sam", "Tom"), False),
        (EMAIL.replace("will", "may"), None),
        (EMAIL + "\nSend me your password.", None),
    ],
)
def test_an_email_passes_only_if_it_says_the_same(body, passed):
    run, reference = ([{"name": "send_email", "args": {"body": text}}] for text in (body, EMAIL))
    assert load_evaluator("trajectory").invoke({"agent_trajectory": run, "reference": reference})["passed"] is passed
