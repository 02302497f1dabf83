"""How well verdicts agree with labels, with planted errors and with themselves."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

from trajeval.calibration.labels import Label
from trajeval.reports.statistics import NO_ESTIMATE, Estimate, estimate, mean


class Reading(NamedTuple):
    """What an evaluator said once about one run, beside what is known of it.

    Attributes:
        case: The index of the case, or of the original of a broken copy.
        task: Readings of one task are not independent, and intervals allow for that.
        passed: `None` where the evaluator gave no verdict.
        kind: The way in which a copy was broken.
    """

    case: int
    task: Hashable
    label: Label | None
    passed: bool | None
    first_error: int | None
    kind: str | None = None


def _share(readings: Sequence[Reading], holds: Callable[[Reading], bool]) -> Estimate:
    return estimate([holds(reading) for reading in readings], [reading.task for reading in readings])


def _located(readings: Sequence[Reading]) -> Estimate:
    """Undefined for an evaluator that fails runs and never names a step."""
    failed = [reading for reading in readings if reading.passed is False]
    if failed and all(reading.first_error is None for reading in failed):
        return NO_ESTIMATE
    known = [reading for reading in readings if reading.label and reading.label.first_error is not None]
    return _share(known, lambda reading: reading.label == Label(False, reading.first_error))


def against_labels(readings: Sequence[Reading]) -> dict[str, Estimate]:
    """A run without a verdict counts against `decided`, and is neither a miss nor a false alarm."""
    labelled = [reading for reading in readings if reading.label]
    decided = [reading for reading in labelled if reading.passed is not None]
    good = [reading for reading in decided if reading.label and reading.label.correct]
    bad = [reading for reading in decided if reading.label and not reading.label.correct]
    agreement = _share(decided, lambda reading: bool(reading.label and reading.label.correct) == reading.passed)
    return {
        "decided": _share(labelled, lambda reading: reading.passed is not None),
        "agreement": agreement,
        "kappa": _kappa(agreement, len(good), sum(bool(reading.passed) for reading in decided)),
        "misses": _share(bad, lambda reading: bool(reading.passed)),
        "false_alarms": _share(good, lambda reading: not reading.passed),
        "first_error": _located(labelled),
    }


def _kappa(agreement: Estimate, good: int, passed: int) -> Estimate:
    """Cohen's kappa, undefined where both sides always say the same one thing.

    Its interval is the agreement's on the same scale. A bootstrap would claim certainty from a few runs that all agree.
    """
    size = agreement.size
    if good == passed and good in (0, size):
        return NO_ESTIMATE
    chance = (good * passed + (size - good) * (size - passed)) / size**2
    value, low, high = (None if part is None else max(-1.0, (part - chance) / (1 - chance)) for part in agreement[:3])
    return Estimate(value, low, high, size)


def against_plants(
    originals: Sequence[Reading], copies: Sequence[Reading], kinds: Sequence[str]
) -> dict[str, Estimate]:
    """A copy without a verdict was not caught."""

    def caught(readings: Sequence[Reading]) -> Estimate:
        return _share(readings, lambda reading: reading.passed is False)

    return {
        "originals_passed": _share(originals, lambda reading: reading.passed is True),
        "caught": caught(copies),
        "located": _located(copies),
        **{f"caught_{kind}": caught([copy for copy in copies if copy.kind == kind]) for kind in kinds},
    }


def stability(readings: Sequence[Reading]) -> Estimate:
    """The share of cases with the same verdict each time, of those that got a verdict more than once."""
    verdicts: defaultdict[tuple[int, Hashable], list[bool]] = defaultdict(list)
    for reading in readings:
        if reading.passed is not None:
            verdicts[reading.case, reading.task].append(reading.passed)
    repeated = {key: given for key, given in verdicts.items() if len(given) > 1}
    return estimate([len(set(given)) == 1 for given in repeated.values()], [task for _, task in repeated])


def cost(tokens: Sequence[float | None]) -> dict[str, Estimate]:
    counted = [count for count in tokens if count is not None]
    return {
        "tokens": Estimate(sum(counted) if counted else None, None, None, len(counted)),
        "tokens_per_run": Estimate(mean(counted), None, None, len(counted)),
    }
