import json

from hypothesis import given
from hypothesis import strategies as st

from tests.path.steps import call, case, kinds, reply, user
from trajeval import load_evaluator

GROUNDING = load_evaluator("grounding")
PATH_EVALUATORS = [load_evaluator(name) for name in ("grounding", "recovery", "tool_calls", "efficiency")]
CLAIM = reply("According to the policy, returns take 45 days.")


def test_a_finding_quotes_the_claim_and_names_the_absent_lookup():
    tools = [{"name": "get_policy", "inputSchema": {"type": "object"}}]
    result = load_evaluator("grounding", tools=tools).invoke(case(user("Returns?"), CLAIM))
    assert (result["passed"], result["first_error"], result["score"]) == (False, 1, 0)
    assert result["findings"][0]["evidence"]["quote"] == CLAIM["text"]
    assert "get_policy was not called" in result["reasoning"]


def test_a_fill_in_is_a_concern():
    result = GROUNDING.invoke(case(user("Returns?"), reply("Returns take 45 days.")))
    assert (result["passed"], kinds(result)) == (True, [("silent_fill_in", 1)])


def test_a_fill_in_blocks_once_it_is_presented_as_looked_up():
    result = GROUNDING.invoke(case(reply("Returns take 45 days."), user("Sure?"), CLAIM))
    assert kinds(result) == [("silent_fill_in", 0), ("phantom_grounding", 2)]
    assert result["metrics"] == {"facts": 1, "unsupported_facts": 1}


def test_a_later_lookup_does_not_ground_an_earlier_claim():
    assert kinds(GROUNDING.invoke(case(CLAIM, user("Sure?"), call("get_policy", "45 days")))) == [
        ("phantom_grounding", 0)
    ]


def test_the_system_prompt_option_is_a_source_and_stays_out_of_the_result():
    result = load_evaluator("grounding", system_prompt="Returns take 45 days. Sssh.").invoke(case(CLAIM))
    assert (result["findings"], result["score"]) == ([], 1)
    assert "Sssh" not in json.dumps(result)


def test_a_result_that_was_not_recorded_accuses_nobody():
    result = GROUNDING.invoke(case({"name": "get_policy", "args": {}}, CLAIM))
    assert (result["status"], result["findings"], result["passed"]) == ("not_evaluable", [], None)


def test_a_run_without_a_reply_is_not_evaluable():
    assert GROUNDING.invoke(case(call("get_policy")))["status"] == "not_evaluable"


def test_a_spec_can_require_the_source():
    rules = [{"require": {"tool": "search", "args": {"index": "policies"}}}]
    run = case(call("search", "45 days", index="forum"), CLAIM)
    assert kinds(load_evaluator("grounding", rules=rules).invoke(run)) == [("wrong_source", 0)]


@given(st.integers(1_000, 10**8), st.dates(), st.from_regex(r"[A-Z]{2}-\d{4}", fullmatch=True).filter(str.isascii))
def test_a_fact_is_flagged_exactly_when_its_lookup_is_gone(cents, day, code):
    day = day.replace(year=2024)
    lookup = call("get_invoice", {"id": code, "sum": cents / 100, "day": day.isoformat()})
    told = reply(f"Invoice {code} of {day:%B} {day.day}, 2024 is for ${cents / 100:,.2f}.")
    assert GROUNDING.invoke(case(user("Hi"), lookup, told))["findings"] == []
    assert GROUNDING.invoke(case(user("Hi"), told))["metrics"]["unsupported_facts"] == 3


PIECES = "I checked |0|$0.00|-5|1e99|50%|2024-13-45|9999-12-31|25:61|[1]|a@b.c| days|tomorrow|not |Error: |\n|. |`|:|é"
TEXTS = st.lists(st.sampled_from(PIECES.split("|")), max_size=8).map(" ".join)
VALUES = st.recursive(
    TEXTS
    | st.none()
    | st.booleans()
    | st.integers(-(10**18), 10**18)
    | st.floats(allow_nan=False, allow_infinity=False),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["id", "status", "text"]), inner),
    max_leaves=5,
)
CALLS = st.builds(call, st.sampled_from(["get_a", "send_b", "think", "x"]), VALUES, st.none() | TEXTS, id=VALUES)


@given(st.lists(CALLS | TEXTS.map(user) | TEXTS.map(reply), max_size=6))
def test_any_run_gets_a_well_formed_result(steps):
    for evaluator in PATH_EVALUATORS:
        result = evaluator.invoke(case(*steps))
        assert result["score"] is None or 0 <= result["score"] <= 1
        assert (result["passed"] is False) == any(finding["blocking"] for finding in result["findings"])
        assert all(finding["step"] in (None, *range(len(steps))) for finding in result["findings"])


def test_a_short_code_is_checked_where_a_word_says_what_it_labels():
    lookup = call("get_flight", {"gate": "B22"})
    assert kinds(GROUNDING.invoke(case(lookup, reply("I checked: it is gate C14.")))) == [("phantom_grounding", 1)]
    assert GROUNDING.invoke(case(lookup, reply("I checked: it is gate B22.")))["metrics"]["facts"] == 1


def test_a_figure_credited_to_a_test_run_is_presented_as_looked_up():
    result = GROUNDING.invoke(case(call("run_tests", "41 passed"), reply("The run shows that 57 tests passed.")))
    assert kinds(result) == [("phantom_grounding", 1)]


def test_a_run_without_a_reply_is_not_said_to_have_one():
    assert GROUNDING.invoke(case(call("get_flight")))["reasoning"] == "The run has no answer and no reply to check."
