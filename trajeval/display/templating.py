"""The one Jinja environment. It escapes everything that it is given."""

from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from trajeval.display import theme, verdicts, words


def _printable(value: Any) -> Any:
    return words.printable(value) if type(value) is str else value


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("trajeval.display"),
        autoescape=True,
        finalize=_printable,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals.update(
        s={name: Markup(style) for name, style in theme.STYLES.items()},
        tint=theme.tint,
        solid=theme.SOLID,
        marks=theme.MARKS,
        run_badges=verdicts.RUN_BADGES,
        first_error=verdicts.FIRST_ERROR,
        counted=words.counted,
    )
    environment.filters.update(cell=words.table_cell, one_line=words.one_line, spoken=words.spoken)
    return environment


def draw(template: str, macro: str, *args: Any, **kwargs: Any) -> Markup:
    """Call one macro of `templates/<template>.html`."""
    return Markup(getattr(_environment().get_template(f"{template}.html").module, macro)(*args, **kwargs))
