import pytest

from trajeval.analysis.prose.words import content_words, stem, tokenize


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("Don't stop_now, 3.5!", ["don", "t", "stop", "now", "3", "5"]),
        ("打开A门12次", ["打", "开", "a", "门", "12", "次"]),
        ("ドアを", ["ド", "ア", "を"]),
        ("문을 열다", ["문을", "열다"]),
        ("हिन्दी भाषा।", ["हिन्दी", "भाषा"]),
        ("Cafe\u0301 STRAẞE ５", ["café", "strasse", "5"]),
    ],
)
def test_tokenize(text, tokens):
    assert tokenize(text) == tokens


@pytest.mark.parametrize(
    "forms",
    ["charge charges charged charging", "stop stops stopped", "close closes closed", "box boxes", "pay paid pays",
     "copy copies copied", "add added adds", "cancel cancelled canceled", "give gave given",
     "choose chose", "use used uses"],
)  # fmt: skip
def test_inflections_share_a_stem(forms):
    assert len({stem(form) for form in forms.split()}) == 1


@pytest.mark.parametrize("words", ["employer employee", "plan plane", "hop hope", "organ organic", "bed b", "note not"])
def test_other_words_do_not(words):
    assert len({stem(word) for word in words.split()}) == 2


def test_content_words_leave_out_the_small_ones():
    assert content_words("So the pumps are running") == content_words("pump runs") == {"pump", "run"}
