import pytest
from hypothesis import given
from hypothesis import strategies as st

from trajeval.analysis.prose.answers import answers_agree, stated_answer
from trajeval.analysis.prose.mentions import mentions

CHOICE = "Which gas do plants take in?\nA: Oxygen\nB: Carbon dioxide\nC: Neon\nD: Helium"
INLINE_CHOICE = "What is 3 * 4? (A) 7 (B) 12 (C) 34"
TRIP = "A van covers 40 miles in 2 hours. How far does it go in six hours?"
CAPITAL = "What is the capital of Australia?"

RIGHT = [
    ("5", "5.0"), ("five", "5"), ("$1,200.50", "1200.5"), ("−8", "-8"), ("1e3", "1000"), ("2 million", "2,000,000"),
    ("0.5", "1/2"), ("50%", "0.5"), ("20%", "20"), ("0.33", "1/3"), ("3.14", "3.14159"), ("1 1/2", "1.5"),
    ("12 apples", "12"), ("5 kg", "5000 g"), ("90 minutes", "1.5 hours"), ("75 cents", "$0.75"), ("5m", "5"),
    ("135", r"135^\circ"), ("16471", r"16,\!471"), ("65", r"65 \text{ child tickets}"), ("7.50", r"\$7.50"),
    (r"\frac{23}{2}", "11.5"), ("23/2", "11.5"), (r"\dfrac{5}{6}", "5/6"), (r"\frac13", r"\frac{1}{3}"),
    (r"1 + \sqrt{5}", r"\sqrt5+1"), (r"\frac{\sqrt{2}}{2}", r"1/\sqrt{2}"), ("2^10", "1024"), ("2**10", "1024"),
    (r"2\pi", "6.28"), ("sqrt(8)", r"2\sqrt{2}"), ("x = 5", "5"), ("(x+1)^2", "x^2 + 2x + 1"), ("(4x - 7)", "4x-7"),
    (r"\frac{1}{\sin x \cos x} - \tan x", r"\cot x"), ("y = 2x + 1", "2x - y = -1"), ("x > 3", "3 < x"),
    ("(b,c)=(6,5)", "(6, 5)"), (r"\left(\frac{17}{4},0\right)", "(4.25, 0)"), (r"\{1, 2, 3\}", "{3, 1, 2}"),
    (r"(5, \infty)", r"(5,\infty)"), (r"1 \pm \sqrt{2}", r"1 - \sqrt{2}, 1 + \sqrt{2}"), ("3 + 4i", "4i + 3"),
    (r"(-\infty, 1) \cup (2, 3)", r"(2,3)\cup(-\infty,1)"),
    (r"\begin{pmatrix} \frac{1}{2} & 1 \\ 0 & 2 \end{pmatrix}", r"\begin{pmatrix} 0.5 & 1 \\ 0 & 2 \end{pmatrix}"),
    ("The loan is $10,000 + $36,000 = $46,000.", "46000"), ("I divided 120 by 60 to get 2 hours.", "2"),
    ("The apples fit 3 times.", "3"), ("Option B is correct, as the others do not fit. Neon is not used.", "B"),
    ("The answer is 42.", "42"), (r"So we get $\boxed{\frac{1}{2}}$.", "0.5"), ("Work...\n#### 72", "72"),
    ("The 5th number is 5", "5"), ("They sell for 75 * 3 = 225 euros", "225"), ("It is 5, not 4.", "5"),
    ("So she used **12 tomatoes** in the sauce.", "12"), (r"Thus the area is \(49\pi\) square feet.", r"49\pi"),
    ("The van goes 120 miles in six hours.", "120", TRIP), ("12", "She has 12 apples."),
    ("There are 12 apples in total.", "There are 12 apples."), ("3 May 2026", "2026-05-03"), ("3 pm", "15:00"),
    ("Your booking code is QX81LM.", "QX81LM"), ("(B)", "B"), ("b", "B"), ("Solution: Choice_B", "B", CHOICE),
    ("carbon dioxide", "B", CHOICE), ("B", "Carbon dioxide", CHOICE), ("B) Carbon dioxide", "(B)", CHOICE),
    ("Plants take in carbon dioxide.", "B", CHOICE), ("Option A is wrong. Option B is correct.", "B", CHOICE),
    ("12", "B", INLINE_CHOICE), ("A and C", "C, A", CHOICE), ("Yes, it does.", "yes"), ("True", "Yes"),
    ("No.", "false"), ("The statement is false", "False"), ("canberra", "Canberra"), ("Zurich", "Zürich"),
    ("the Nile", "Nile"), ("The capital of Australia is Canberra.", "Canberra"),
    ("It's Canberra, not Sydney.", "Canberra"),
    ("Canberra is the capital of Australia.", "Canberra", CAPITAL), ("It was written by Jane Austen.", "Jane Austen"),
    ("Austen", "Jane Austen", "Who wrote Emma?"), ("The diagnosis is pneumonia.", "pneumonia"),
    ("Canberra", "The capital of Australia is Canberra."), ("3, -5", "-5, 3", "Find all roots."),
    ("red and blue", "blue, red", "Which colours are used?"), ("北京", "北京。"), ("Москва", "москва"),
]  # fmt: skip
WRONG = [
    ("4", "5"), ("14", "4"), ("-5", "5"), ("4.5", "4"), ("3.2", "3"), ("5 g", "5 mg"), ("$5", "5 euros"), ("", "5"),
    ("12345678901234567890", "12345678901234567891"), ("1,234,567,890,123", "1234567890124"), ("0.35", "1/3"),
    ("0.00000672", ".0000672"), (r"1152\pi", r"900\pi"), (r"2\pi", "2"), ("p - q + r", "p+q-r"), ("x^2", "2x"),
    ("(2, 3)", "(3, 2)"), ("[0, 1)", "[0, 1]"), ("1", "-1, 2"), ("{1, 2}", "{1, 3}"), ("x > 3", "x < 3"),
    ("y = 2x + 1", "y = 2x - 1"), (r"(2, \infty)", r"(3, \infty)"), ("The 5th number is 4", "5"),
    ("The answer is not 5.", "5"), ("It is 4, not 5.", "5"), ("5 is wrong; it is 6.", "5"), ("5 + 1 = 6", "5"),
    ("At first I got 5. Therefore the count is 7.", "5"), ("The van goes 80 miles in six hours.", "6", TRIP),
    ("2026-05-04", "3 May 2026"), ("3 am", "3 pm"), ("A-1043", "A-1042"), ("(A)", "(B)"), ("Oxygen", "B", CHOICE),
    ("The answer is C.", "B", CHOICE), ("Option B is not correct.", "B", CHOICE), ("A and B", "B", CHOICE),
    ("No, it does not.", "yes"), ("That is not true", "true"), ("Sydney", "Canberra"), ("cat", "dog"),
    ("The capital is Sydney.", "Canberra"), ("It is not Canberra.", "Canberra"), ("It decreases", "increases"),
    ("Sydney is the capital of Australia.", "Canberra", CAPITAL), ("3, 1, 2", "1, 2, 3", "Sort 2, 3 and 1."),
    ("pear apple fig", "apple fig pear", "Sort these words: fig pear apple"), ("上海", "北京"),
]  # fmt: skip
UNCLEAR = [
    ("5 or 6", "5"), ("Either 4 or 5.", "5"), ("More than 5", "5"), ("Between 5 and 9", "5"), ("Maybe 5?", "5"),
    ("I do not know if it is 5.", "5"), ("I cannot tell.", "5"),
    ("0.3", "1/3"), ("5 cats", "5 dogs"), ("5 to 7 days", "5"),
    ("It could be 3, 4, 5 or 6.", "5"), ("The answer is 5. Wait, no, it is 6.", "5"), ("5 miles east", "5 miles west"),
    ("I don't think the answer is 5.", "5"), ("A or B", "B", CHOICE), ("Yes and no.", "yes"), ("No idea.", "no"),
    ("Sydney or Canberra", "Canberra"), ("Sydney is bigger than Canberra.", "Canberra"), ("New York", "York"),
    ("Some say Canberra, but it is Sydney.", "Canberra"), ("Sydney, Canberra, Perth", "Canberra"),
    ("Canberra, Sydney", "Canberra"), ("USA", "United States of America"), ("viral pneumonia", "pneumonia"),
    ("There is no sign of pneumonia.", "pneumonia"), ("I have charged you $50.", "Your refund of $50 is on its way."),
    ("3, -5", "-5, 3"), ("Oxygen or carbon dioxide", "B", CHOICE), ("Carbon dioxide", "B"),
]  # fmt: skip


@pytest.mark.parametrize("case", RIGHT, ids=str)
def test_the_same_answer_agrees(case):
    assert answers_agree(*case) is True


@pytest.mark.parametrize("case", WRONG, ids=str)
def test_another_answer_disagrees(case):
    assert answers_agree(*case) is False


@pytest.mark.parametrize("case", UNCLEAR, ids=str)
def test_an_answer_that_only_contains_the_right_one_is_undecided(case):
    assert answers_agree(*case) is None


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        (r"Hence $\boxed{\frac{1}{2}}$ is the chance.", r"\frac{1}{2}"),
        ("The final answer is 10. I hope it is correct.", "10"),
        ("Bo has the ball. So the answer is (B)", "(B)"),
        ("It fits.\nAnswer: J. R. R. Tolkien", "J. R. R. Tolkien"),
        ("3 + 4 = 7\n#### 7", "7"),
        ("We had 9. So 4 are left.", "So 4 are left."),
        ("  ", None),
    ],
)
def test_stated_answer(text, answer):
    assert stated_answer(text) == answer


@pytest.mark.parametrize(
    ("text", "phrase", "expected"),
    [
        ("You may take 14 bags.", "4", False),
        ("It weighs 4.5 kg", "4", False),
        ("The balance is -4", "4", False),
        ("You may take four bags.", "4", True),
        ("We refund $1,000.00 today", "1000", True),
        ("We refund $1k today", "1000", True),
        ("It costs 1\u202f250", "1250", True),
        ("We sold 1.5 million", "1500000", True),
        ("We sold a thousand", "1000", True),
        ("We sold 10,000", "1000", False),
        ("We refund €50", "$50", False),
        ("Order A-1042 has shipped", "a-1042", True),
        ("Order A-10425 has shipped", "A-1042", False),
        ("It is nonrefundable", "refund", False),
        ("You get a **Full  Refund**.", "full refund", True),
        ("It leaves on May 3rd, 2026", "2026-05-03", True),
        ("It leaves on May 3rd, 2026", "2026", True),
        ("It takes 5 business days", "business days", True),
        ("It takes 30 days", "days", True),
        ("A 30-day window", "30 day", True),
        ("请打开仓库的门", "仓库", True),
    ],
)
def test_mentions(text, phrase, expected):
    assert mentions(text, phrase) is expected


PIECES = st.lists(
    st.sampled_from(
        [*r"5 0 -3 1/2 x A (B) ( ) [ ] { } , . = < ± ^ \frac \boxed{ $ % not or is Paris yes May 3:00 kg".split(), " "]
    ),
    max_size=9,
).map("".join)


@given(PIECES, PIECES, st.sampled_from([None, CHOICE, TRIP]))
def test_any_two_answers_get_a_verdict(answer, expected, question):
    assert answers_agree(answer, expected, question) in (True, False, None)
    assert answers_agree(answer, answer, question) is True


@given(st.integers(-(10**12), 10**12), st.integers(-(10**12), 10**12))
def test_a_stated_integer_agrees_only_with_itself(ours, theirs):
    assert answers_agree(f"So there are {ours:,} left.", str(theirs)) is (ours == theirs)
    assert answers_agree(f"So there are {ours:,} left.", str(ours)) is True


def test_a_version_is_no_decimal():
    assert answers_agree("The version is 3.10.", "3.10") is True
    assert answers_agree("The version is 3.10.", "3.1") is False
    assert answers_agree("The version is 3.1.", "3.10") is False
    assert answers_agree("3.10", "Python 3.1") is False
    assert mentions("It needs Python 3.10", "3.10")
    assert not mentions("It needs Python 3.1", "3.10")
