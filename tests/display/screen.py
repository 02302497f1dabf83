"""What a person would see of a page or a widget, and ways to click on it."""

from html.parser import HTMLParser

from ipywidgets import HTML, Button

_VOID = ("col", "input", "meta", "wbr")


class Markup(HTMLParser):
    """`text` is everything, and `visible` what shows while each `<details>` is shut."""

    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.marked = set(), set(), []
        self._open, self._all, self._visible = [], [], []
        self.feed(html)
        self.text, self.visible = (" ".join("".join(parts).split()) for parts in (self._all, self._visible))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes.update(name for name, _ in attributes)
        if tag not in _VOID:
            self._open.append(tag)
        if tag in ("div", "td", "th", "summary"):
            self.handle_data(" ")

    def handle_endtag(self, tag):
        if tag not in _VOID:
            assert self._open.pop() == tag

    def handle_data(self, data):
        if self._open[-1:] in (["style"], ["script"]):
            return
        self._all.append(data)
        if self._open.count("details") == self._open.count("summary"):
            self._visible.append(data)
        if self._open[-1:] in (["del"], ["ins"]):
            self.marked.append((self._open[-1], data))


def parts(widget):
    """The widgets that are on show."""
    if widget.layout.display != "none":
        yield widget
        for child in getattr(widget, "children", ()):
            yield from parts(child)


def html_of(widget):
    return "<div></div>".join(part.value for part in parts(widget) if isinstance(part, HTML))


def screen(widget):
    return Markup(html_of(widget)).visible


def buttons(widget):
    return [part for part in parts(widget) if isinstance(part, Button) and not part.disabled]


def click(widget, label):
    found = [button for button in buttons(widget) if button.description == label]
    assert found, f"No {label!r} among {[button.description for button in buttons(widget)]}"
    found[0].click()
