import math
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from trajeval.analysis.prose.algebra import share_a_solution
from trajeval.analysis.prose.layout import tidy
from trajeval.analysis.prose.working import read_working


def read(text):
    return read_working(tidy(text))


@pytest.mark.parametrize(
    ("text", "computed", "stated"),
    [
        ("There are 6 * 14 = 74 jars", 84, 74),
        ("6 crates x 14 jars = 74 jars", 84, 74),
        ("He pays $1,200 + $350 = $1,450.", 1550, 1450),
        ("2 kg + 500 g = 2600 g", 502, 2600),
        ("7 plus 5 equals 13", 12, 13),
        ("20% of 50 = 15", 10, 15),
        ("(0.5/10) * 100 = 50%", 5, 50),
        ("The average is 18/6 = 1 inch", 3, 1),
        ("2 + 3 * 4 = 20", 14, 20),
        (r"\frac{3}{4} \times 20 = 12", 15, 12),
        (r"\sqrt{49} + 2^3 = 16", 15, 16),
        (r"\binom{5}{2} = 20", 10, 20),
        (r"\lceil 9.09 \rceil = 7", 10, 7),
        (r"\left| 3 - 8 \right| = -5", 5, -5),
        (r"180^\circ - 75^\circ = 115^\circ", 105, 115),
        ("She makes <<3*4=14>>14 cakes", 12, 14),
        ("She makes 3*4=<<3*4=14>>14 cakes", 12, 14),
        ("Total = $80 + $50\nTotal = $140", 130, 140),
        ("\\[ 5 \\cdot 9 \\]\n\\[ = 54 \\]", 45, 54),
        ("327 ÷ 17 = 19 remainder 8", 4, 8),
        ("23 / 5 = 3 with a remainder of 3", 4, 3),
        (r"327 \equiv 8 \pmod{17}", 4, 8),
        ("17 mod 5 = 3", 2, 3),
        ("3 * 2,5 = 9,5 Euro", 7.5, 9.5),
        ("共有3×12＝35个苹果", 36, 35),
    ],
)
def test_false_arithmetic_is_found(text, computed, stated):
    assert [(slip.computed, slip.stated) for slip in read(text).slips] == [pytest.approx((computed, stated))]


@pytest.mark.parametrize(
    "text",
    [
        "10 / 3 = 3.33",
        "7 / 2 = 4 buses",
        "0.33 * 900 = 300",
        "3 + 4 = 7 * 2 = 14",
        "50 + 10% = 55",
        "30 minutes + 90 minutes = 2 hours",
        "2 ft + 6 in = 30 in",
        "2 kg + 500 g = 2500 g",
        "1 hour + 45 minutes = 1.75 hours",
        "3 hours / 20 minutes = 9 slots",
        "84 / 12 = 7 dozen",
        "17 / 5 = 3 remainder 2",
        r"17 \equiv -3 \pmod{5}",
        r"3 \cdot 17 \equiv 1 \pmod{5}",
        "In base 8, 7 + 1 = 10",
        "6 * 14 = 74. Wait, that is wrong.",
        "6 / 2(1 + 2) = 1",
        "1 / 1.6 × 10^-19 = 6.25 × 10^18",
        "sin(30) + 1 = 1.5",
        r"2 \cdot 30^\circ = \frac{\pi}{3}",
        r"\binom{6}{4} \frac{1}{36} = 15 \frac{1}{36}",
        "x = 2\nx = -3",
        "Total = 2 * 3 * 4\nTotal = 2 * 3 = 6",
        "2,5 * 4 = 10 Euro",
        "1.200 + 300 = 1.500 Euro",
        "1 200 + 300 = 1 500 euros",
        "(1, 2 + 3) = (1, 5)",
        "2024-03-01 + 10 days = 2024-03-11",
        "9:45 + 0:30 = 10:15",
        "price + 3 + 4 = 17",
        "1 / 0 = 5",
        "9^9^9^9 = 1",
        "99999! = 1",
        "__import__('os').getpid() + 1 = 3",
        "(" * 5000 + "1 + 1" + ")" * 5000 + " = 3",
    ],
    ids=lambda text: text[:40],
)
def test_what_has_a_true_reading_or_none_is_no_slip(text):
    assert read(text).slips == []


expressions = st.recursive(
    st.integers(1, 99).map(lambda number: (str(number), number)),
    lambda inner: st.tuples(inner, st.sampled_from("+-*"), inner).map(
        lambda parts: (
            f"({parts[0][0]} {parts[1]} {parts[2][0]})",
            {"+": parts[0][1] + parts[2][1], "-": parts[0][1] - parts[2][1], "*": parts[0][1] * parts[2][1]}[parts[1]],
        )
    ),
    max_leaves=4,
)


@given(expressions, st.integers(2, 50))
def test_whole_number_arithmetic_is_judged_as_python_does(expression, error):
    written, value = expression
    assert read(f"We get 1 + {written} = {value + 1}.").slips == []
    assert [slip.computed for slip in read(f"We get 1 + {written} = {value + 1 + error}.").slips] == [value + 1]


PIECES = [
    *"0 1 7 12 0.5 2,5 1e99 999999999999999999 1/2 ½ x y a π % $ + - * / ^ ! = = ≈ ( ) { } [ ] , . : ² √ << >>".split(),
    *r"\frac \sqrt \binom \cdot \lfloor \rfloor \left| \right| \[ \] \\ \pmod \equiv ^\circ \text{m}".split(),
    *["sin", "ln", "mod", " of ", " plus ", "half", " dozen", " remainder ", " ", " ", "\n", "9" * 140, "٣"],
]


def test_any_jumble_of_notation_is_read_to_finite_values():
    random = Random(0)
    for _ in range(3000):
        working = read("".join(random.choices(PIECES, k=random.randint(1, 14))))
        assert all(map(math.isfinite, working.values)), working.text
        assert all(math.isfinite(slip.computed) for slip in working.slips), working.text


@pytest.mark.parametrize(
    ("first", "second", "follows"),
    [
        ("2x + 6 = 20", "2x = 14", True),
        ("2x + 6 = 20", "2x = 26", False),
        ("x^2 - 5x + 6 = 0", "x - 3 = 0", True),
        ("(1 - x)(3 - x) - 5 = 0", "x^2 - 4x - 2 = 0", True),
        ("(1 - x)(3 - x) - 5 = 0", "x^2 - 4x + 2 = 0", False),
        ("x + y = 10", "y = 10 - x", True),
        ("x + y = 10", "y = 10 + x", False),
    ],
)
def test_an_equation_follows_if_it_keeps_a_solution(first, second, follows):
    assert share_a_solution(*read(first).equations, *read(second).equations) is follows


@pytest.mark.parametrize(
    ("text", "tidied"),
    [
        ("Step 3: Add 2", "Add 2"),
        ("**2.** Add 2", "Add 2"),
        ("2. 5 are left", "2. 5 are left"),
        ("It costs 7,5 Euro", "It costs 7.5 Euro"),
        ("The point (2,5) and the list 1,2,5", "The point (2,5) and the list 1,2,5"),
        ("1,250 + 3 = 1,253", "1,250 + 3 = 1,253"),
        ("It is <<18=18>>18 feet", "It is 18 feet"),
    ],
)
def test_layout_is_no_part_of_a_step(text, tidied):
    assert tidy(text) == tidied
