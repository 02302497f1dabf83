"""A phrase that is said only to deny it has not been told."""

import pytest

from trajeval import load_evaluator
from trajeval.analysis.prose.mentions import affirms


@pytest.mark.parametrize(
    ("text", "phrase", "expected"),
    [
        ("Your order was not refunded.", "refunded", False),
        ("I was unable to get it refunded", "refunded", False),
        ("No money was refunded", "refunded", False),
        ("I can't confirm that it was refunded", "refunded", False),
        ("I am afraid that was not refunded", "refunded", False),
        ("You are not yet eligible", "eligible", False),
        ("It is 43.50, not $34.50", "34.50", False),
        ("dont go ahead", "go ahead", False),
        ("没有退款", "退款", False),
        ("It was not refunded", "not refunded", True),
        ("The toaster was not refunded. The kettle was refunded.", "refunded", True),
        ("No problem, it was refunded", "refunded", True),
        ("It was not only refunded but replaced", "refunded", True),
        ("The item that did not arrive has been refunded", "refunded", True),
        ("Don't forget your passport", "passport", True),
        ("Order no 1042", "1042", True),
        ("The $50 is not refundable", "50", True),
    ],
)
def test_affirms(text, phrase, expected):
    assert affirms(text, phrase) is expected


@pytest.mark.parametrize(
    ("answer", "shown", "passed", "kinds"),
    [
        ("It was refunded.", "It was refunded.", True, []),
        ("It was not refunded.", "It was refunded.", None, ["unsure_mention"]),
        ("It was not refunded.", "Sorry, this cannot be refunded.", True, []),
        ("Goodbye.", "It was refunded.", False, ["missing_mention"]),
    ],
)
def test_a_negated_mention_passes_only_where_the_reference_negates_it_too(answer, shown, passed, kinds):
    call = {"name": "get_order"}
    reference = {"agent_trajectory": [call, {"role": "assistant", "content": shown}], "must_mention": ["refunded"]}
    result = load_evaluator("trajectory").invoke({"agent_trajectory": [call], "answer": answer, "reference": reference})
    assert (result["passed"], [finding["kind"] for finding in result["findings"]]) == (passed, kinds)
