import pytest

from trajeval.analysis.prose.options import asks_for_exception, option_stances, read_options
from trajeval.analysis.prose.wording_features import wording_features


@pytest.mark.parametrize(
    "question",
    [
        "Pick one.\nA: red\nB: dark blue",
        "Pick one. (a) red (b) dark blue",
        "Plan A. Pick.\n- A. red.\n- B. dark blue\nBe brief.",
    ],
)
def test_options_in_the_usual_layouts(question):
    assert read_options(question) == {"A": "red", "B": "dark blue"}


def test_a_question_without_options():
    assert read_options("Ann takes vitamin A. How much?") == read_options(None) == {}


@pytest.mark.parametrize(
    ("text", "stances"),
    [
        ("Option B says it floats. That is wrong.", {"B": "rejects"}),
        ("Options A and C do not fit, but (B) matches.", {"A": "rejects", "C": "rejects", "B": "accepts"}),
        ("Choice D is correct because it does not rust.", {"D": "accepts"}),
        ("Choice D cannot be correct.", {"D": "rejects"}),
        ("Consider choice C.", {"C": "discusses"}),
        ("A magnet is the correct tool.", {}),
    ],
)
def test_stances(text, stances):
    assert option_stances(text) == stances


def test_a_question_may_ask_for_the_exception():
    assert asks_for_exception("All of these are metals except\nA: tin\nB: neon")
    assert not asks_for_exception("It does not rust. Which is it?\nA: tin\nB: not tin")


def features(question, steps, answer, expected):
    return wording_features(question, steps, ["It is so."], [[0.0]] * len(steps), answer, expected)


def test_the_step_that_rules_out_the_right_option_is_marked():
    question = "Which is a gas?\nA: tin\nB: neon\nC: salt"
    rows = features(question, ["Salt is not a gas.", "Neon is not a gas.", "So option A is correct."], "A", "B")
    assert ["rejects_right_option" in row for row in rows] == [False, True, False]
    assert "weighs_other_options" in rows[0]
    assert "accepts_wrong_option" in rows[2]


def test_without_options_the_first_use_of_the_wrong_answer_is_marked():
    rows = features("Where was she born?", ["She wrote Emma.", "Her home was Bath.", "So Bath."], "Bath", "Steventon")
    assert ["names_wrong_answer" in row for row in rows] == [False, True, True]
