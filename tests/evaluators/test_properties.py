"""What holds for any trajectory."""

import copy
import json
from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from trajeval import load_evaluator

NAMES = ["trajectory", "step_similarity", "rouge", "error_propagation", "trajectory_match"]
VALUES = st.sampled_from([0, 1, 1.0, True, None, 61, "A-7", "east", "Hold the parcel at the depot", [1, 2], {"a": 1}])
CALLS = st.fixed_dictionaries(
    {
        "name": st.sampled_from(["get_order", "search", "refund", "ship", "think"]),
        "args": st.dictionaries(st.sampled_from("abc"), VALUES, max_size=2),
    },
    optional={"output": VALUES},
)
FAILED = CALLS.map(lambda call: {**call, "error": "503"})
SENTENCES = st.sampled_from(
    [
        "There are 6 * 14 = 84 jars",
        "84 - 9 = 75 jars are whole",
        "The pump is not running",
        "Switch off the breaker",
        "Look up order A-7",
        "склад 12 открыт",
    ]
)
SOUND = st.lists(CALLS, max_size=6) | st.lists(SENTENCES, max_size=5) | st.lists(CALLS | SENTENCES, max_size=5)
ANY = st.lists(CALLS | FAILED | SENTENCES | st.text(max_size=20), max_size=6) | SOUND


def run(name, steps, reference, **options):
    return load_evaluator(name, **options).invoke({"agent_trajectory": steps, "reference": reference})


@pytest.mark.parametrize("name", NAMES)
@given(steps=SOUND)
def test_a_trajectory_against_itself_scores_one(name, steps):
    result = run(name, steps, steps)
    assert result["score"] == pytest.approx(1)
    assert result["first_error"] is None


@pytest.mark.parametrize("name", NAMES)
@given(steps=ANY, reference=ANY)
def test_a_result_is_bounded_plain_and_repeatable(name, steps, reference):
    case = {"agent_trajectory": steps, "reference": reference}
    untouched = copy.deepcopy(case)
    evaluator = load_evaluator(name)
    result = evaluator.invoke(case)
    assert case == untouched
    assert result["score"] is None if result["status"] != "scored" else 0 <= result["score"] <= 1
    assert result["first_error"] is None or 0 <= result["first_error"] < len(result["agent_trajectory"])
    assert not (result["passed"] and any(finding["blocking"] for finding in result["findings"]))
    stored = json.loads(json.dumps(result, allow_nan=False))
    assert stored == result
    assert (
        evaluator.invoke({key: stored[key] for key in ("question", "answer", "agent_trajectory", "reference")})
        == result
    )


@pytest.mark.parametrize("mode", ["any_order", "unordered", "subset"])
@given(steps=st.lists(CALLS, max_size=6), reference=st.lists(CALLS, max_size=6), random=st.randoms())
def test_order_free_modes_ignore_permutation(mode, steps, reference, random):
    results = [
        run("trajectory_match", order, reference, mode=mode) for order in (steps, random.sample(steps, len(steps)))
    ]
    assert results[0]["score"] == results[1]["score"]
    assert results[0]["metrics"] == results[1]["metrics"]


SMALL = st.fixed_dictionaries(
    {"name": st.sampled_from("fg"), "args": st.dictionaries(st.sampled_from("ab"), st.just(1), max_size=2)}
)


def by_brute_force(mode, steps, reference, fits):
    if mode == "subset":
        return any(all(map(fits, steps, chosen, strict=True)) for chosen in permutations(reference, len(steps)))
    if mode in ("exact", "unordered") and len(steps) != len(reference):
        return False
    return any(
        all(fits(steps[index], step) for index, step in zip(chosen, reference, strict=True))
        for chosen in permutations(range(len(steps)), len(reference))
        if mode in ("any_order", "unordered") or list(chosen) == sorted(chosen)
    )


@pytest.mark.parametrize("args", ["exact", "superset"])
@pytest.mark.parametrize("mode", ["exact", "in_order", "any_order", "unordered", "subset"])
@settings(max_examples=150)
@given(steps=st.lists(SMALL, max_size=5), reference=st.lists(SMALL, max_size=4))
def test_each_mode_agrees_with_trying_every_pairing(mode, args, steps, reference):
    def fits(ours, theirs):
        same = ours["args"] == theirs["args"] if args == "exact" else ours["args"].items() >= theirs["args"].items()
        return ours["name"] == theirs["name"] and same

    result = run("trajectory_match", steps, reference, mode=mode, args=args)
    assert result["passed"] is by_brute_force(mode, steps, reference, fits)
