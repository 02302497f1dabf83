import pytest
from hypothesis import given
from hypothesis import strategies as st

from trajeval.analysis.prose.claims import compare_claims
from trajeval.model import Difference

SAME = [
    ("Compute the sum", "Calculate the sum"),
    ("Client was charged twice", "Customer was charged twice"),
    ("It holds when 3 < x", "It holds when x > 3"),
    ("The cat was chased by the dog", "The dog chased the cat"),
    ("Canberra is the capital", "The capital is Canberra"),
    ("He was born in 1948 in Ghent", "He was born in Ghent in 1948"),
    ("Buy figs, pears and plums", "Buy plums, figs and pears"),
    ("The customer was charged twice for order 118", "Customer charged twice for order 118"),
    ("For order 118, the customer was charged twice.", "Customer charged twice for order 118"),
    ("The invoice comes to $1,200.50", "The invoice comes to 1200.5 dollars"),
    ("The change is −8", "the change is -8."),
    ("So there are twelve crates", "There are 12 crates"),
    ("Give 0.5 g of the compound", "Give 500 mg of the compound"),
    ("We meet on 3 May 2026 at 3 pm", "We meet on 2026-05-03 at 15:00"),
    ("The pump isn't running", "The pump is not running"),
    ("We can't ship it", "We cannot ship it"),
    ("Your order has been shipped!", "Your order was shipped."),
    ("Hi Ann,\n\nPlease send the report.", "Hello Ann, send the report"),
    ("The bound holds when x is at least 3", r"The bound holds when $x \geq 3$"),
    ("There are 6 × 14 = 84 jars", "There are 14 * 6 = 84 jars"),
    ("Ann and Bo swap hats", "Bo and Ann swap hats"),
    ("Write to Ann@Example.org", "Write to ann@example.org"),
    ("**Switch off** the breaker", "Switch off the breaker"),
    ("打开仓库的门。", "打开仓库的门"),
]
CONFLICTING = [
    ("number", "The 5th number is 4", "The 5th number is 5"),
    ("number", "74 jars in all", "There are 84 jars"),
    ("number", "Charged twice for order 181", "Customer charged twice for order 118"),
    ("number", "The account holds 1234567890123 units", "The account holds 1234567890124 units"),
    ("number", "Take one tablet a day", "Take two tablets a day"),
    ("number", "The price is $59.95", "The price is $59.99"),
    ("number", "库存是5个", "库存是6个"),
    ("sign", "The closing balance is 40", "The closing balance is -40"),
    ("unit", "Give 5 g of the compound", "Give 5 mg of the compound"),
    ("unit", "Refund $50", "Refund €50"),
    ("unit", "Heat it to 90 °C", "Heat it to 90 degrees Fahrenheit"),
    ("date", "It is due on May 4", "It is due on 2026-05-03"),
    ("time", "Call at 3 am", "Call at 15:00"),
    ("identifier", "Look up order A-1043", "Look up order A-1042"),
    ("identifier", "Forward it to bo@example.org", "Forward it to bob@example.org"),
    ("identifier", "Install version 1.2.10", "Install version 1.2.1"),
    ("identifier", "The product is CO2", "The product is H2O"),
    ("name", "The capital of Australia is Sydney", "The capital of Australia is Canberra"),
    ("name", "Sydney is the capital of Australia", "Canberra is the capital of Australia"),
    ("name", "Sydney is the capital of Australia", "The capital of Australia is Canberra"),
    ("name", "Jaws was directed by George Lucas", "Jaws was directed by Steven Spielberg"),
    ("name", "The director of Jaws is George Lucas.", "Steven Spielberg directed Jaws."),
    ("name", "She was born in Austria", "She was born in Australia"),
    ("name", "The answer is option A", "The answer is option C"),
    ("name", "Assign it to Daniela", "Assign it to Marco"),
    ("negation", "The pump is not running", "The pump is running"),
    ("negation", "Do not restart the server", "Restart the server"),
    ("negation", "The patient has no fever", "The patient has a fever"),
    ("opposite", "The patient denies chest pain", "The patient reports chest pain"),
    ("negation", "We looked. The order can't be refunded.", "We looked. The order can be refunded."),
    ("negation", "Насос не работает", "Насос работает"),
    ("opposite", "Switch on the breaker", "Switch off the breaker"),
    ("opposite", "The pressure falls", "The pressure increases"),
    ("opposite", "Unlock the door", "Lock the door"),
    ("opposite", "She has hypotension", "She has hypertension"),
    ("weekday", "We meet on Tuesday", "We meet on Monday"),
    ("opposite", "Cut the red wire", "Cut the blue wire"),
    ("opposite", "Take it with food", "Take it without food"),
    ("opposite", "The owl is left of the crow", "The owl is right of the crow"),
    ("opposite", "So Vina lies", "So Vina tells the truth"),
    ("unit", "Take 5 mg per week", "Take 5 mg per day"),
    ("comparison", "The bound holds when x > 3", "The bound holds when x < 3"),
    ("comparison", "We need at most 3 votes", "We need at least 3 votes"),
    ("comparison", "It holds for x >= 3", "It holds for x > 3"),
    ("role", "Ann is taller than Bo", "Bo is taller than Ann"),
    ("role", "The dog chased the cat", "The cat chased the dog"),
    ("role", "Fly from Oslo to Rome", "Fly from Rome to Oslo"),
    ("role", "Move $5 from savings to checking", "Move $5 from checking to savings"),
    ("role", "Pay Ann $5 and Bo $9", "Pay Ann $9 and Bo $5"),
    ("role", "Add the water to the acid", "Add the acid to the water"),
    ("role", "The red book is left of the green book", "The green book is left of the red book"),
    ("role", "Ann is the mother of Eve", "Eve is the mother of Ann"),
    ("role", "Acme was bought in 2008 by Birch", "Birch was bought by Acme in 2008"),
    ("role", "On Monday we fly to Oslo from Rome", "We fly from Oslo to Rome on Monday"),
    ("order", "Sorted: fig, apple, pear", "Sorted: apple, fig, pear"),
    ("order", "So we have fig < apple < pear", "So we have apple < fig < pear"),
    ("order", "The list is now [1, 5, 3, 8]", "The list is now [1, 3, 5, 8]"),
    ("order", "From left to right: owl, crow, jay", "From left to right: crow, jay, owl"),
    ("order", "Rinse, then scrub", "Scrub, then rinse"),
    ("holding", "After the swap: Ann: red, Bo: blue, Cy: tan", "They trade: Ann: blue hat, Bo: red hat, Cy: tan hat"),
    ("holding", "Ann has the key and Bo has the map", "Bo holds the key, while Ann holds the map"),
    ("holding", "Ann: Emma, Bo: Emma", "Ann: Emma, Bo: Ulysses"),
    ("holding", "x = 2, y = 3", "y = 2, x = 3"),
]
UNSURE = [
    ("Please hold the shipment", "Please expedite the shipment"),
    ("Subsequent numbers are the sum of the previous ones", "The next number is the sum of the previous two"),
    ("The door is not open", "The door is closed"),
    ("The pump is not running", "The pump has stopped"),
    ("The pump is not running", "The fan is running"),
    ("Bo is shorter than Ann", "Ann is taller than Bo"),
    ("In old Ghent in 1950 Ann became the teacher of Bo", "In old Ghent in 1950 Bo became the pupil of Ann"),
    ("Ann married Bo", "Bo married Ann"),
    ("She lives in the USA", "She lives in the United States"),
    ("She lives in St. Albans", "She lives in Saint Albans"),
    ("The ratio is 3.14", "The ratio is 3.14159"),
    ("About 200 people came", "198 people came"),
    ("There are 7 * 12 = 84 jars", "There are 6 * 14 = 84 jars"),
    ("The price is 5 dollars", "There are 12 crates"),
    ("It is a cat, not a dog", "It is a cat"),
    ("It is not only cheap but fast", "It is cheap and fast"),
    ("The patient has no fever", "The patient is afebrile"),
    ("Ann: blue, Bo: red", "Ann: blue hat, Bo: red hat"),
    ("Call at 3:00", "Call at 3 pm"),
    ("Turn right at the light", "Turn right at the next light"),
]
# Each of these would send another message, though no fact provably conflicts.
NOT_THE_SAME = [
    ("We will refund you", "We may refund you"),
    ("We will refund you", "We have refunded you"),
    ("You owe me $5", "I owe you $5"),
    ("Ann was paid", "Ann paid"),
    ("The customer was refunded $5", "The customer refunded $5"),
    ("The account is locked", "The account was locked"),
    ("The order shipped?", "The order shipped."),
    ("Is the order late", "The order is late"),
    ("Delete all the backups", "Delete the backups"),
    ("Delete the backups", "Delete the backup"),
    ("Call Ann or Bo", "Call Ann and Bo"),
    ("Ann has a doctor", "Ann is a doctor"),
    ("Send it to Ann", "Send it from Ann"),
    ("No, cancel it", "No cancel it"),
    ("Meet William", "Meet Williams"),
    ("The code is aB3x", "The code is ab3x"),
    ("The code is 0071", "The code is 71"),
    ("Tell the employer", "Tell the employee"),
    ("The shop is charging", "The shop is charged"),
    ("Looks good 👍", "Looks good 👎"),
    ("Pay 2 * (3 + 4)", "Pay 2 * 3 + 4"),
    ("Pay 9 - 4", "Pay 4 - 9"),
    ("Raise it by 5%", "Raise it by 5"),
    ("Back up the disk. Wipe the disk.", "Wipe the disk. Back up the disk."),
    ("Few people came", "A few people came"),
    ("Call +1 555 0100", "Call +1 555 0101"),
    ("Refund Ann", "Refund Ann and close her account"),
    ("Let Ann go. Bo stays", "Let Ann go Bo stay!?"),
    ("Ship on the 3rd", "Ship on 3"),
    ("Stay for 1 day", "Stay for 24 months"),
    ("Use room #4", "Use room 4b"),
    ("Book 2 dozen", "Book 2"),
]


@pytest.mark.parametrize(("a", "b"), SAME)
def test_two_spellings_of_one_claim_match(a, b):
    assert compare_claims(a, b) == compare_claims(b, a) == ("match", [])


@pytest.mark.parametrize(("kind", "a", "b"), CONFLICTING)
def test_a_conflicting_fact_is_named(kind, a, b):
    for verdict, differences in (compare_claims(a, b), compare_claims(b, a)):
        assert (verdict, {difference.kind for difference in differences}) == ("mismatch", {kind})


@pytest.mark.parametrize(("a", "b"), UNSURE)
def test_what_cannot_be_checked_is_unsure(a, b):
    assert compare_claims(a, b)[0] == compare_claims(b, a)[0] == "unsure"


@pytest.mark.parametrize(("a", "b"), NOT_THE_SAME)
def test_a_changed_meaning_never_matches(a, b):
    assert "match" not in (compare_claims(a, b)[0], compare_claims(b, a)[0])


def test_differences_quote_both_sides():
    assert compare_claims("Give 5 g daily", "Give 5 mg daily")[1] == [Difference("unit", "5 g", "5 mg")]
    assert compare_claims("Please hold it", "Please expedite it")[1] == [Difference("wording", "hold", "expedite")]


TEXTS = st.lists(
    st.sampled_from("Ann Bo has is not the red blue 5 -3 kg $ % : , . < = + ( ) and to May 3:00 u7 then 门".split()),
    max_size=12,
).map(" ".join)


@given(TEXTS | st.text(max_size=30), TEXTS)
def test_any_two_texts_get_a_verdict_with_its_evidence(a, b):
    verdict, differences = compare_claims(a, b)
    assert bool(differences) == (verdict != "match")
    assert (verdict == "match") == (compare_claims(b, a)[0] == "match")
    assert compare_claims(a, a) == ("match", [])


@given(TEXTS, TEXTS, st.sampled_from(["not", "never", "7", "Cy", "urgent"]))
def test_an_added_fact_or_content_word_never_matches(start, end, word):
    assert compare_claims(f"{start} {word} {end}", f"{start} {end}")[0] != "match"


def test_one_changed_fact_is_found_in_a_very_long_text():
    filler = "The valve was checked. " * 20_000
    verdict, differences = compare_claims(f"{filler}It holds 15 kg. {filler}", f"{filler}It holds 25 kg. {filler}")
    assert (verdict, differences) == ("mismatch", [Difference("number", "15 kg", "25 kg")])
    assert compare_claims(f"Yes. {filler} Yes.", f"So. {filler} So.")[0] == "unsure"


@pytest.mark.parametrize(
    ("predicted", "expected", "verdict"),
    [
        ("Install Python 3.10", "Install Python 3.1", "mismatch"),
        ("Install Python 3.12", "Install Python 3.1", "mismatch"),
        ("Upgrade Python to 3.10", "Upgrade Python to 3.1", "mismatch"),
        ("See section 4.20 of the lease", "See section 4.2 of the lease", "mismatch"),
        ("Install Python 3.10", "Please install Python 3.10.", "match"),
        ("Use version 3.0", "Use version 3", "match"),
        ("It costs 3.10", "It costs 3.1", "match"),
        ("The figure is 2.50", "The figure is 2.5", "match"),
    ],
)
def test_a_version_is_no_decimal(predicted, expected, verdict):
    assert compare_claims(predicted, expected)[0] == verdict
