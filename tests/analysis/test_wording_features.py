from trajeval.analysis.prose.holdings import state_features
from trajeval.analysis.prose.similarity import similarity, similarity_matrix
from trajeval.analysis.prose.wording_features import wording_features

STATES = ["Ann: key, Bo: map, Cy: pen", "Ann: map, Bo: key, Cy: pen", "Ann: map, Bo: pen, Cy: key"]
QUESTION = "Which gas do plants release?\nA: nitrogen\nB: oxygen\nC: argon"


def signs(steps):
    return [list(row) for row in state_features(steps, STATES)]


def test_states_are_followed_by_initial_and_in_any_order():
    assert signs(["A: key, B: map, C: pen", "Bo has the key, Ann has the map"]) == [
        ["keeps_to_reference_states"],
        ["lists_part_of_state"],
    ]


def test_the_first_state_that_the_reference_never_reaches_is_marked():
    assert signs([STATES[0], "Ann: pen, Bo: map, Cy: key", STATES[2]])[1:] == [
        ["leaves_reference_states"],
        [],
    ]


def test_a_state_that_did_not_change_or_was_skipped_is_marked():
    assert signs([STATES[0], STATES[0]])[1] == ["leaves_reference_states"]
    assert signs([STATES[0], STATES[2]])[1] == ["skips_reference_state"]


def test_a_state_is_most_similar_to_the_same_state():
    assert max(STATES, key=lambda state: similarity("C: key, B: pen, A: map", state)) == STATES[2]


def test_the_step_that_rules_out_the_right_option_is_marked():
    steps = ["Option C is wrong.", "Option B is wrong, since plants use it up.", "So option A is correct."]
    expected = ["Photosynthesis gives off oxygen."]
    rows = wording_features(QUESTION, steps, expected, similarity_matrix(steps, expected).tolist(), "A", "B")
    assert ["rejects_right_option" in row for row in rows] == [False, True, False]
    assert "accepts_wrong_option" in rows[2]
