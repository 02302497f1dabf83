import pytest
from hypothesis import given
from hypothesis import strategies as st

from trajeval import draft_recipe, load_evaluator
from trajeval.judge import load_recipe, shipped_recipes
from trajeval.judge.quotes import Quotable
from trajeval.judge.view import line
from trajeval.readers.case import read_case


def reply(verdict, *quotes):
    evidence = [{"step": step, "quote": quote} for step, quote in quotes]
    return {"reasoning": "So it seems.", "evidence": evidence, "verdict": verdict}


def checked(server, case, recipe="phantom_grounding"):
    return load_evaluator("recipe", recipe=recipe, llm=server.model()).invoke(case)


def test_five_complete_recipes_are_shipped_and_reach_the_model(serve, refund):
    names = ["continued_after_done", "phantom_grounding", "say_do_mismatch", "silent_fill_in", "wrong_source"]
    assert shipped_recipes() == names
    for name in names:
        server, recipe = serve(), load_recipe(name)
        result = checked(server, refund, name)
        instructions, material = (message["content"] for message in server.requests[0]["messages"])
        parts = [recipe.match, recipe.not_a_match, *recipe.false_positives, recipe.evidence, recipe.when_unclear]
        assert all(part and part in instructions for part in parts)
        assert ("reference step" in material) == (name == "wrong_source")
        assert (result["score"], result["passed"], result["settings"]["recipe"]) == (1, True, name)


def test_a_present_failure_is_a_finding_where_its_quotation_stands(serve, refund):
    result = checked(serve(reply("present", (1, "According to returns.md"))), refund)
    assert (result["score"], result["passed"], result["first_error"]) == (0, False, 3)
    assert result["findings"][0]["kind"] == "phantom_grounding"
    assert result["findings"][0]["evidence"]["quote"] == "According to returns.md"


def test_a_concern_scores_zero_and_does_not_block(serve, refund):
    result = checked(serve(reply("present", (4, "14 days"))), refund, "silent_fill_in")
    assert (result["score"], result["passed"]) == (0, True)


@pytest.mark.parametrize(
    "given",
    [
        reply("present", (4, "I checked the ledger")),
        reply("present", (4, "I refunded"), (4, "I checked the ledger")),
        reply("absent", (4, "I checked the ledger")),
        reply("present"),
        reply("present", (4, " ")),
        reply("unclear"),
    ],
)
def test_an_unsupported_or_unclear_verdict_does_not_count(serve, refund, given):
    result = checked(serve(given), refund)
    assert (result["status"], result["score"], result["passed"], result["findings"]) == (
        "not_evaluable",
        None,
        None,
        [],
    )


def test_a_verdict_may_be_written_in_capitals(serve, refund):
    assert checked(serve(reply("Present", (4, "14 days"))), refund)["score"] == 0


def test_a_verdict_outside_the_three_is_an_error(serve, refund):
    assert checked(serve(reply("probably")), refund)["status"] == "error"


@pytest.mark.parametrize(
    ("quote", "found"),
    [
        ("the  BALANCE is -15.5", True),
        ("“The balance … isn't final”", True),
        ('"city": "Zürich"', True),
        (r"{\"city\": \"Z\u00fcrich\"}", True),
        ("已经发货", True),
        ("balance is 15.5", False),
        ("balance is -15", False),
        ("isn't final ... The balance", False),
        ("The ... final", False),
        ("alance", False),
        ("...", False),
        ("only in the reference", False),
    ],
)
def test_a_quotation_may_differ_in_form_but_not_in_words(quote, found):
    steps = [
        "The balance is −15.5,\nwhich isn’t final.",
        {"name": "get", "output": '{"city": "Zürich"}'},
        "订单已经发货了",
    ]
    case = read_case({"agent_trajectory": steps, "reference": "only in the reference"})
    assert (Quotable(case).find(quote) is not None) == found


@given(st.text(alphabet=st.sampled_from('ab 1-5.,"\n\t/é日') | st.characters(categories=["L", "N"]), max_size=30))
def test_a_step_copied_as_the_model_saw_it_is_found(text):
    text = f"see {text}"
    quotable = Quotable(read_case({"agent_trajectory": [{"text": text}]}))
    assert "..." in text or (quotable.in_step(text, 0) and quotable.in_step(line("", text).content.decode(), 0))


def test_a_draft_is_saved_edited_and_used(serve, refund, tmp_path):
    server, path = serve(), tmp_path / "mine.yaml"
    recipe = draft_recipe(refund, llm=server.model(), failure="It promised a date.")
    assert "It promised a date." in server.requests[0]["messages"][0]["content"]
    recipe.save(path)
    assert load_recipe(path) == recipe
    with pytest.raises(FileExistsError):
        recipe.save(path)
    assert checked(server, refund, str(path))["settings"]["recipe"] == "unchecked_claim"


def test_a_draft_from_a_result_is_shown_its_findings(serve, fibonacci):
    server, result = serve(), load_evaluator("trajectory").invoke(fibonacci)
    draft_recipe(result, llm=server.model())
    assert "computed: " in server.requests[0]["messages"][1]["content"]


def test_a_file_as_people_type_it(tmp_path):
    path = tmp_path / "rude.yml"
    path.write_bytes(
        b"\xef\xbb\xbfmatch: The agent is rude.\r\nnot_a_match:\r\n- Brevity\r\nfalse_positives: Jokes\r\n"
    )
    recipe = load_recipe(path)
    assert (recipe.name, recipe.not_a_match, recipe.false_positives) == ("rude", "Brevity", ["Jokes"])


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("phantom-grounding", "Did you mean 'phantom_grounding'"),
        ("missing.yaml", "missing.yaml"),
        ({"name": "a", "mach": "b"}, "Did you mean 'match'"),
        ({"name": "a"}, "`match`"),
        ({"name": "a", "match": " "}, "may not be empty"),
        ({"name": "a", "match": "b", "severity": "dire"}, "severity"),
        (None, "a name, a file or a dict"),
    ],
)
def test_a_bad_recipe_is_refused(source, message):
    with pytest.raises((ValueError, FileNotFoundError), match=message):
        load_recipe(source)
