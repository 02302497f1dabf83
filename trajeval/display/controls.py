"""What the widgets share. They are all stock ipywidgets, so they work wherever ipywidgets does."""

from collections.abc import Callable
from typing import Any, NamedTuple

from ipywidgets import HTML, Box, Button, ButtonStyle, HBox, Layout, VBox
from ipywidgets.widgets.widget_string import HTMLStyle

from trajeval.display.templating import draw


class Item(NamedTuple):
    """A row of a `PagedList`. `label` is what a screen reader calls it."""

    html: str
    label: str
    selected: bool = False


def styled(widget: Any, name: str) -> Any:
    """Give a widget a class of `style_sheet`."""
    return widget.add_class(f"trajeval-{name}")


def style_sheet() -> HTML:
    """Goes once into each outermost widget, which must be `styled(..., "widget")`."""
    return HTML(draw("widgets", "sheet"), layout=Layout(display="none"))


def button(label: str, action: Callable[[], object], tooltip: str = "") -> Button:
    made = Button(description=label, tooltip=tooltip or label)
    made.on_click(lambda _: action())
    return made


def toolbar(*controls: Any) -> HBox:
    return styled(HBox(controls), "toolbar")


def set_visible(widget: Any, visible: bool) -> None:
    widget.layout.display = None if visible else "none"


class PagedList(VBox):  # type: ignore[misc]
    """Clickable rows, of which only one page is ever drawn.

    HTML widgets report no clicks, so a transparent button lies over each row. The rows are made once and reused.
    """

    def __init__(self, page_size: int, on_click: Callable[[int], object], kind: str = "rows") -> None:
        self._page_size, self._on_click = page_size, on_click
        self._count = self._start = 0
        self._item: Callable[[int], Item] = lambda _: Item("", "")
        self._rows: list[Box] = []
        # Each layout and style is a widget too: sharing them cuts what a row costs to make by two thirds.
        self._layout, self._button_style, self._html_style = Layout(), ButtonStyle(), HTMLStyle()
        self._body = styled(VBox(), kind)
        self._place = HTML()
        self._back = button("‹", lambda: self.turn(-1), "Previous page")
        self._forward = button("›", lambda: self.turn(1), "Next page")
        self._pager = styled(toolbar(self._place, self._back, self._forward), "pager")
        super().__init__([self._body, self._pager])

    def show(self, count: int, item: Callable[[int], Item], focus: int | None = None) -> None:
        """List `count` items, on the page that holds `focus` or else on the same page as before."""
        self._count, self._item = count, item
        place = max(min(self._start if focus is None else focus, count - 1), 0)
        self._start = place - place % self._page_size
        self._draw()

    def turn(self, pages: int) -> None:
        self.show(self._count, self._item, self._start + pages * self._page_size)

    def _draw(self) -> None:
        end = min(self._start + self._page_size, self._count)
        while len(self._rows) < end - self._start:
            self._rows.append(self._make_row(len(self._rows)))
        for row, place in zip(self._rows, range(self._start, end), strict=False):
            cover, content = row.children
            html, cover.description, selected = self._item(place)
            content.value = str(html)
            (row.add_class if selected else row.remove_class)("trajeval-selected")
        self._body.children = self._rows[: end - self._start]
        self._place.value = f"{self._start + 1:,}–{end:,} of {self._count:,}"
        self._back.disabled, self._forward.disabled = self._start == 0, end == self._count
        set_visible(self._pager, self._count > self._page_size)

    def _make_row(self, offset: int) -> Box:
        cover = Button(layout=self._layout, style=self._button_style)
        cover.on_click(lambda _: self._on_click(self._start + offset))
        content = HTML(layout=self._layout, style=self._html_style)
        return Box([cover, content], layout=self._layout, _dom_classes=["trajeval-row"])
