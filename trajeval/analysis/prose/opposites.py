"""Words that cannot both be true of one thing."""

from trajeval.analysis.prose.synonyms import meaning
from trajeval.analysis.prose.words import word_set

# Each line is one scale. Words on different sides of a slash exclude each other.
_SCALES = """
increase rise raise grow gain boost elevate / decrease fall drop reduce decline shrink lose loss diminish lower
more greater larger bigger higher / less fewer smaller lower
most greatest largest biggest highest maximum max / least fewest smallest lowest minimum min
high elevated / low
large big / small
long longer longest tall taller tallest / short shorter shortest
old older oldest elder eldest / young younger youngest new newer newest
fast faster fastest quick quickly / slow slower slowest slowly
heavy heavier heaviest / light lighter lightest
strong stronger strongest / weak weaker weakest
hot hotter warm warmer heat / cold colder cool cooler
wide wider / narrow narrower
thick thicker / thin thinner
expensive dearer costlier / cheap cheaper cheapest
good better best / bad worse worst
early earlier earliest before prior / late later latest after
first / second / last
next / previous last
above over / below under beneath
up upward upper / down downward lower
top / bottom
left leftmost / right rightmost
front ahead / behind rear
inside inner internal interior / outside outer external exterior
north northern / south southern / east eastern / west western
northeast / northwest / southeast / southwest
horizontal horizontally / vertical vertically
forward / backward
ascending / descending
clockwise / counterclockwise anticlockwise
on / off
in / out
toward towards / away
directly / inversely
born / die
with / without
open / close shut
start resume / stop finish pause
true correct right valid / false wrong incorrect invalid
truth / lie
yes / no
always / never
all every / none
positive plus / negative minus
even / odd
prime / composite
same equal identical / different
present / absent
alive live / dead
full / empty
wet / dry
safe / dangerous
public / private
pass succeed success successful / fail failure
win winner / lose loser
accept approve allow permit grant / reject deny refuse decline forbid prohibit block
confirm keep / cancel
report admit confirm endorse / deny
keep retain / delete discard remove
add / subtract remove delete
install attach insert / remove detach
rise float / sink
multiply / divide
sum / difference / product / quotient
numerator / denominator
buy purchase buyer / sell seller
send sender / receive recipient
lend / borrow
deposit / withdraw withdrawal
credit / debit
profit surplus / loss deficit
push / pull
arrive arrival / depart departure
tighten / loosen
apply engage / release
attract / repel
absorb / release emit
expand dilate / contract constrict
activate stimulate promote / inhibit suppress
oxidize oxidise oxidation / reduce reduction
acid acidic acidosis / basic alkaline alkalosis
dominant / recessive
acute / chronic obtuse
benign / malignant
mild / severe
anterior / posterior
superior / inferior
proximal / distal
medial / lateral
artery arterial / vein venous
systolic / diastolic
male man boy / female woman girl
father / mother
solid / liquid / gas
required mandatory / optional
red / green / blue / yellow / black / white / orange / purple / pink / brown
today / tomorrow / yesterday
morning / afternoon / evening
hourly / daily / weekly / monthly / quarterly / yearly annually
minute / hour / day / week / month / year
oxygen / nitrogen / hydrogen / helium / carbon / sodium / potassium / calcium / chlorine
electron / proton / neutron
evaporate boil / condense / melt / freeze
mitosis / meiosis
staging / production
一 / 二 两 / 三 / 四 / 五 / 六 / 七 / 八 / 九 / 十
开 開 / 关 閉
上 / 下
左 / 右
"""
_SIDES: dict[str, dict[int, int]] = {}
for _scale, _line in enumerate(_SCALES.strip().splitlines()):
    for _side, _words in enumerate(_line.split("/")):
        for _word in _words.split():
            _SIDES.setdefault(meaning(_word), {})[_scale] = _side

_NEGATING_PREFIXES = word_set("un in im il ir non dis de anti ab mis a")
_OPPOSED_PREFIXES = [
    pair.split("/")
    for pair in word_set(
        """hyper/hypo endo/exo inter/intra intra/extra pre/post micro/macro homo/hetero up/down over/under max/min
        in/ex im/ex in/out in/de en/dis en/de ac/de tachy/brady uni/bi mono/poly sub/super"""
    )
]
# The prefix negates nothing in these.
_NOT_NEGATED = frozenset(
    map(
        meaning,
        word_set("inflammable invaluable input inside income inform indeed depart detail denote design devalue"),
    )
) | word_set("disclos discount display discover defin deliver amount around await along until unless inbox insur")


def are_opposite(a: str, b: str) -> bool:
    """Whether two stems exclude each other, as "open" and "closed" or "hypertension" and "hypotension" do."""
    sides = _SIDES.get(b, {})
    if any(sides.get(scale, side) != side for scale, side in _SIDES.get(a, {}).items()):
        return True
    if a[-3:] != b[-3:]:
        return False
    short, long = sorted((a, b), key=len)
    prefix = long.removesuffix(short)
    if prefix in _NEGATING_PREFIXES and len(short) >= (7 if prefix == "a" else 3) and long not in _NOT_NEGATED:
        return True
    return any(
        x.startswith(one) and y.startswith(other) and x[len(one) :] == y[len(other) :]
        for one, other in _OPPOSED_PREFIXES
        for x, y in ((a, b), (b, a))
    )
