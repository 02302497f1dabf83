"""Plant one false step in each right solution, keep the right answer, and count how often that step is blamed.

Places are found with plain patterns, not with trajeval's parser, so that what the parser cannot read counts as a miss.
"""

import re
from collections.abc import Callable, Iterator
from random import Random

from labelled import GSM8K_TYPE, REASONING, Labelled, data_parser, print_table, read_set, share, unlabelled

from trajeval import load_evaluator
from trajeval.analysis.prose.layout import without_label

NUMBER = r"(?<![\w.,{^])\d+(?:,\d{3})*(?:\.\d+)?(?![\d,]\d)"
OPERATOR = r"[-+*/x×÷]|\\times|\\cdot|\\div"
UNIT = r"%?(?: [a-z/]{2,}){0,2}"
MONEY = r"(?:\\?\$)?"
CALCULATION = re.compile(
    rf"{NUMBER}{UNIT} ?(?:{OPERATOR}) ?{MONEY}(?P<operand>{NUMBER}){UNIT}\)? ?= ?{MONEY}(?P<result>{NUMBER})"
    rf"(?! ?(?:{OPERATOR}|[\^!(]|[a-z]\b))"
)
PLAIN = re.compile(rf"(?<![\w.,])(\d+) ?([-+*x×]) ?{MONEY}(\d+) ?= ?{MONEY}(\d+)(?![\d.,]\d| ?(?:{OPERATOR}))")
CALCULATOR = re.compile(r"<<.*?>>")


def altered(number: str, random: Random) -> str:
    """With another first or last digit. A change of less than 2 could pass for rounding."""
    place = random.choice([0, len(number.partition(".")[0]) - 1])
    digits = [str(digit) for digit in range(1, 10) if abs(digit - int(number[place])) > 1]
    return number[:place] + random.choice(digits) + number[place + 1 :]


def false_arithmetic(step: str, random: Random) -> Iterator[str]:
    for match in CALCULATION.finditer(step):
        yield step[: match.start("result")] + altered(match["result"], random) + step[match.end("result") :]


def wrong_operand(step: str, random: Random) -> Iterator[str]:
    """The arithmetic stays true, so only the reference can show the fault."""
    for match in PLAIN.finditer(step):
        first, symbol, second = int(match[1]), match[2], int(altered(match[3], random))
        result = {"+": first + second, "-": first - second}.get(symbol, first * second)
        if not re.search(rf"(?:{OPERATOR}) ?{MONEY}$", step[: match.start()]):
            yield f"{step[: match.start()]}{first} {symbol} {second} = {result}{step[match.end() :]}"


def wrong_statement(step: str, random: Random) -> Iterator[str]:
    for match in re.finditer(NUMBER, step) if "=" not in step else ():
        yield step[: match.start()] + altered(match[0], random) + step[match.end() :]


def plant(case: Labelled, kind: Callable[[str, Random], Iterator[str]]) -> tuple[Labelled, int] | None:
    random = Random(case["id"])
    steps = [CALCULATOR.sub("", without_label(step)) for step in case["agent_trajectory"]]
    places = [(index, changed) for index, step in enumerate(steps[:-1]) for changed in kind(step, random)]
    if not places:
        return None
    index, steps[index] = random.choice(places)
    return unlabelled(case) | {"agent_trajectory": steps, "answer": case["reference"]["answer"]}, index


def main() -> None:
    folder = data_parser(__doc__).parse_args().data / "reasoning"
    evaluator = load_evaluator("trajectory")
    right = {name: [case for case in read_set(folder, name) if case["label"]["correct"]] for name in REASONING}
    groups = {"GSM8K-type": GSM8K_TYPE, "processbench_math": ["processbench_math"], "mr_ben": ["mr_ben"]}
    rows = []
    for kind in (false_arithmetic, wrong_operand, wrong_statement):
        for group, names in groups.items():
            planted = [copy for name in names for case in right[name] if (copy := plant(case, kind))]
            results = [(evaluator.invoke(case), index) for case, index in planted]
            caught = share(result["passed"] is False for result, _ in results)
            blamed = share(result["first_error"] == index for result, index in results)
            rows.append([kind.__name__.replace("_", " "), group, len(planted), caught, blamed])
    print_table("Lucky runs", ["Planted", "Set", "Runs", "Failed", "That step blamed"], rows)


if __name__ == "__main__":
    main()
