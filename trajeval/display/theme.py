"""Colours and inline styles.

An untrusted notebook drops style sheets and CSS variables, so every style is literal. Text takes the page's own
colour and tints are translucent, which lets one set of styles serve light and dark themes.
"""

from trajeval.display.verdicts import Tone

# Mid tones that show on white and on black, and dark ones that carry white text.
_MID: dict[Tone, str] = {
    "red": "229,72,77",
    "orange": "226,116,32",
    "amber": "200,146,12",
    "green": "45,164,78",
    "blue": "56,139,253",
    "purple": "155,108,240",
    "grey": "128,136,146",
}
SOLID: dict[Tone, str] = {
    "red": "#cf222e",
    "orange": "#bc4c00",
    "amber": "#9a6700",
    "green": "#1a7f37",
    "blue": "#0969da",
    "purple": "#8250df",
    "grey": "#656d76",
}


def tint(tone: Tone, strength: float = 1) -> str:
    return f"rgba({_MID[tone]},{strength:.2g})"


_SANS = "system-ui,-apple-system,Segoe UI,Helvetica,Arial,sans-serif"
_MONO = "font:12px/20px ui-monospace,Menlo,Consolas,Liberation Mono,monospace"
_RULE = f"1px solid {tint('grey', 0.28)}"
_HAIRLINE = f"1px solid {tint('grey', 0.16)}"
# Jupyter's own sheet centres table cells, aligns them right, tightens their lines and stripes the rows.
_CELL = "vertical-align:top;max-width:none;line-height:20px"
_PILL = "display:inline-block;padding:0 8px;margin-right:3px;border-radius:10px;font-size:12px;font-weight:600"

STYLES = {
    "text": f"font:13px/20px {_SANS};text-align:left;overflow-wrap:break-word",
    "card": f"border:{_RULE};border-radius:8px;overflow:hidden;max-width:1100px;margin:4px 0",
    "rule": f"border-top:{_RULE}",
    "hairline": f"border-top:{_HAIRLINE}",
    "divider": f"border-left:{_HAIRLINE}",
    "section": f"padding:10px 14px;border-top:{_RULE}",
    "title": "font-size:15px;font-weight:600",
    "caption": "font-size:11px;font-weight:600;letter-spacing:.04em;text-transform:uppercase;opacity:.7",
    "faint": "opacity:.7",
    "small": "font-size:12px;opacity:.7",
    "mono": _MONO,
    "wrap": "white-space:pre-wrap",
    "ellipsis": "overflow:hidden;text-overflow:ellipsis;white-space:nowrap",
    "opener": "cursor:pointer;font-size:12px;opacity:.7;display:list-item",
    "table": "width:100%;table-layout:fixed;border-collapse:collapse;margin:0;font-size:13px;line-height:20px",
    "cell": f"text-align:left;{_CELL};padding:5px 10px",
    "gutter": f"text-align:right;{_CELL};padding:5px 0;white-space:nowrap;font-size:12px",
    "pill": f"{_PILL};line-height:18px",
    "solid_pill": f"{_PILL};line-height:20px;color:#fff;white-space:nowrap",
}

_MARKED = "color:inherit;text-decoration:none;font-weight:700;border-radius:3px;padding:0 2px"
MARKS = {
    "wrong": ("del", f"{_MARKED};background:{tint('red', 0.3)};border-bottom:2px solid {tint('red')}"),
    "expected": ("ins", f"{_MARKED};background:{tint('green', 0.3)}"),
    "changed": ("u", f"text-decoration:none;background:{tint('grey', 0.14)};border-bottom:1px dotted {tint('grey')}"),
    "noted": ("b", f"{_MARKED};background:{tint('blue', 0.22)};border-bottom:2px dotted {tint('blue')}"),
    "name": ("b", "font-weight:700"),
    "faint": ("span", STYLES["faint"]),
}
