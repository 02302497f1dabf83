from copy import deepcopy

import pytest
from hypothesis import given
from hypothesis import strategies as st

from trajeval import load_evaluator
from trajeval.calibration import plant_errors
from trajeval.calibration.citations import documents_in
from trajeval.calibration.plants import WAYS
from trajeval.readers.canonical import case_to_dict
from trajeval.readers.case import read_case

SUMS = ["Step 1: The pens cost 4 * 3 = 12 dollars.", "Step 2: With the pad that is 12 + 9 = 21 dollars."]


def names(plant):
    return [step.get("name") for step in plant.case["agent_trajectory"]]


def test_every_way_applies_and_the_original_is_untouched(refund):
    refund["label"] = True
    before = deepcopy(refund)
    plants = plant_errors(refund)
    assert [plant.kind for plant in plants] == list(WAYS)
    assert refund == before and plants == plant_errors(refund)
    assert not any("label" in plant.case for plant in plants)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("kind", ["change_argument", "reorder", "drop_call", "repeat_write"])
def test_the_planted_step_is_where_the_comparison_finds_the_error(refund, kind, seed):
    (plant,) = plant_errors(refund, kind, seed=seed)
    result = load_evaluator("trajectory").invoke(plant.case)
    assert result["passed"] is False
    # A dropped last call leaves only the closing words to blame.
    assert result["first_error"] == plant.step or (kind == "drop_call" and names(plant)[plant.step] is None)


def test_a_citation_is_swapped_in_the_answer_and_in_its_turn(refund):
    (plant,) = plant_errors(refund, "swap_citation")
    assert plant.case["answer"] == "I refunded $59.50. According to shipping.md it arrives within 14 days."
    assert plant.case["agent_trajectory"][plant.step]["text"] == plant.case["answer"]


def test_only_a_lookup_that_is_the_sole_source_of_a_stated_fact_is_deleted():
    steps = [{"name": "get_news", "output": "Nothing new"}, {"name": "get_price", "output": "412 euros"}]
    case = {"question": "How much is it?", "agent_trajectory": steps, "answer": "It costs 412 euros."}
    (plant,) = plant_errors(case, "delete_retrieval")
    assert (names(plant), plant.step, plant.case["answer"]) == (["get_news"], 0, case["answer"])
    assert plant_errors(case | {"question": "It is 412 euros. Remind me?"}, "delete_retrieval") == []


@pytest.mark.parametrize("seed", range(4))
def test_reasoning_gets_a_wrong_result_or_a_premature_step(seed):
    changed, moved = plant_errors({"question": "4 pens at 3 and a pad at 9?", "agent_trajectory": SUMS}, seed=seed)
    steps = changed.case["agent_trajectory"]
    assert [index for index in (0, 1) if steps[index] != SUMS[index]] == [changed.step]
    assert steps[changed.step].split("=")[0] == SUMS[changed.step].split("=")[0]
    assert moved.case["agent_trajectory"] == [SUMS[1].replace("Step 2", "Step 1"), SUMS[0].replace("Step 1", "Step 2")]
    assert moved.step == 0


PAY, LOG = {"name": "pay", "args": {"sum": 5}}, {"name": "send_log", "args": {"level": 1}}
LONG_LIST = {"name": "list_visits", "output": list(range(10, 90))}
CARDS = {"name": "get_user", "output": [{"source": "gift_card"}, {"source": "certificate"}]}


@pytest.mark.parametrize(
    ("kind", "case"),
    [
        ("reorder", {"agent_trajectory": [SUMS[0], SUMS[0]]}),
        ("reorder", {"agent_trajectory": [SUMS[0], "The answer is 12."]}),
        ("reorder", {"agent_trajectory": ["A year has 12 months.", "That is 12 * 2 = 24 months."]}),
        ("change_number", {"agent_trajectory": ["Take any even number, say 8.", "Halve it, as in step 1."]}),
        ("change_number", {"agent_trajectory": ["Its signs are (1) fever and (2) a rash.", "Both (2) are here."]}),
        ("drop_call", {"agent_trajectory": [PAY, PAY]}),
        ("drop_call", {"agent_trajectory": [LOG], "reference": [LOG | {"optional": True}]}),
        ("drop_call", {"agent_trajectory": [LOG], "reference": {"any_of": [[LOG], []]}}),
        ("delete_retrieval", {"agent_trajectory": [LONG_LIST], "answer": "A year has 12 months."}),
        ("swap_citation", {"agent_trajectory": [CARDS], "answer": "I sent a certificate."}),
    ],
)
def test_a_change_that_may_be_harmless_is_not_planted(kind, case):
    assert plant_errors(case, kind) == []


def test_a_changed_number_is_no_rounding():
    (plant,) = plant_errors({"agent_trajectory": ["The area is 22 / 7 = 3.14286"]}, "change_number")
    assert plant.case["agent_trajectory"] == ["The area is 22 / 7 = 6.14286"]


def test_failed_calls_free_text_and_ignored_arguments_are_left_alone():
    steps = [
        {"name": "pay", "args": {"sum": 5}, "error": "no"},
        {"name": "post", "args": {"text": "Hi all", "nonce": 1}},
    ]
    case = {"agent_trajectory": steps, "reference": [{"name": "post", "ignore": ["nonce"]}]}
    assert [(plant.kind, names(plant)) for plant in plant_errors(case)] == [
        ("drop_call", ["pay"]),
        ("repeat_write", ["pay", "post", "post"]),
    ]


@pytest.mark.parametrize(
    ("output", "found"),
    [
        ('[{"id": "d1", "text": "a"}, {"id": "F9", "seats": 3}]', ["d1"]),
        ([{"page_content": "a", "metadata": {"source": "a.pdf"}}], ["a.pdf"]),
        ("[doc-1] from docs/faq.md, see https://example.com/a.", ["doc-1", "docs/faq.md", "https://example.com/a"]),
    ],
)
def test_documents_are_found_by_their_names(output, found):
    assert [name for _, name in documents_in(output)] == found


VALUES = st.sampled_from([12, 59.5, True, None, "", "A-17", "two words", [], [31], {"deep": ["x"]}, "see a.md or b.md"])
STEPS = st.one_of(
    st.fixed_dictionaries(
        {"name": st.sampled_from(["get_a", "get_b", "pay"])},
        optional={"args": st.dictionaries(st.sampled_from("xy"), VALUES), "output": VALUES},
    ),
    st.fixed_dictionaries({"role": st.sampled_from(["user", "assistant"]), "text": st.just("A-17 is 12, says a.md")}),
    st.sampled_from(SUMS),
)


@given(st.lists(STEPS, max_size=6), st.booleans())
def test_a_copy_is_a_valid_case_that_differs_and_points_at_one_of_its_steps(steps, referenced):
    case = {"agent_trajectory": steps, "reference": steps if referenced else None}
    for plant in plant_errors(case):
        count = len(read_case(plant.case).steps)
        assert plant.case != case_to_dict(read_case(case))
        assert plant.step in range(count) if count else plant.step is None
