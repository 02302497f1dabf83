"""A report, or a comparison, as one HTML file that loads nothing from anywhere."""

import base64
import hashlib
import re
from collections.abc import Sequence
from importlib.resources import files

from markupsafe import Markup

from trajeval.display.figures import Contrast, Overview
from trajeval.display.html import render_result
from trajeval.display.overview import draw_breakdown, draw_causes, draw_contrast, draw_overview
from trajeval.display.runs import RunList, changed_tasks, report_runs
from trajeval.display.templating import draw
from trajeval.display.words import ResultData

_MOST_DIFF_CHARACTERS = 20_000_000
_MOST_RUNS = 10_000
_MOST_CAUSES = 12
_MOST_SIDES = 8
_CLICK = "click one to see its runs"
# Users' text has its angle brackets and quotes escaped, so this can only match a template's own tags.
_STYLE = re.compile(r'(<\w+(?: (?:title|colspan)="[^"]*")?) style="([^"]*)"')


def render_page(overview: Overview, results: Sequence[ResultData]) -> str:
    """The overview, then each run, failures first, opening to its diff."""
    top = draw_overview(overview, results) + draw_causes(overview.causes, "Root causes", _MOST_CAUSES, _CLICK)
    return _page(
        overview.title, top + draw_breakdown(overview), report_runs(results, overview.causes), both_sides=False
    )


def render_contrast_page(contrast: Contrast, results: Sequence[ResultData], baseline: Sequence[ResultData]) -> str:
    """The comparison, then each broken or fixed task, opening to the diffs of both sides."""
    runs = changed_tasks(contrast, results, baseline)
    top = draw_contrast(contrast) + draw_causes(contrast.causes, "What broke tasks", _MOST_CAUSES, _CLICK)
    return _page("Comparison with the baseline", top, runs, both_sides=True)


def _page(title: str, top: Markup, runs: RunList, *, both_sides: bool) -> str:
    classes: dict[str, int] = {}

    def compact(html: str) -> Markup:
        """A file may have a style sheet, which makes it a third of the size."""
        return Markup(_STYLE.sub(lambda tag: f'{tag[1]} class="s{classes.setdefault(tag[2], len(classes))}"', html))

    filters = {name: list(values.items()) for name, values in runs.facets.items()}
    if runs.causes:
        filters["Root cause"] = [(cause.label, set(cause.runs)) for cause in runs.causes[:_MOST_CAUSES]]
    tags: dict[int, list[str]] = {}
    for number, values in enumerate(filters.values()):
        for choice, (_, places) in enumerate(values):
            for place in places:
                tags.setdefault(place, []).append(f"{number}-{choice}")

    entries, room = [], _MOST_DIFF_CHARACTERS
    for place in runs.order[:_MOST_RUNS]:
        sides = runs.peers(place)[-_MOST_SIDES:] if both_sides else [("", runs.results[place])]
        diffs = [(label, compact(render_result(result))) for label, result in sides if room > 0]
        room -= sum(len(diff) for _, diff in diffs)
        entries.append((" ".join(tags.get(place, ())), compact(runs.draw(place)), diffs))

    script = (files("trajeval.display") / "templates" / "page.js").read_text(encoding="utf-8")
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    sheet = Markup("".join(f".s{number}{{{style}}}" for style, number in classes.items()))
    return str(
        draw("page", "page", title, top, filters, entries, len(runs.results), runs.noun, sheet, Markup(script), digest)
    )
