"""Units of measure, and when two quantities are the same."""

from msgspec import Struct


class Unit(Struct, frozen=True):
    """`size` is in the dimension's base unit. Units that do not convert by a fixed factor have a dimension each."""

    dimension: str
    size: float


_SIZES: dict[str, dict[str, float]] = {
    "mass": {
        "ng nanogram": 1e-9,
        "mcg µg μg ug microgram": 1e-6,
        "mg milligram": 1e-3,
        "g gram": 1,
        "kg kilogram kilo": 1e3,
        "tonne": 1e6,
        "oz ounce": 28.349523125,
        "lb pound": 453.59237,
    },
    "length": {
        "nm nanometer nanometre": 1e-9,
        "µm μm micrometer micrometre micron": 1e-6,
        "mm millimeter millimetre": 1e-3,
        "cm centimeter centimetre": 1e-2,
        "m meter metre": 1,
        "km kilometer kilometre": 1e3,
        "inch inches": 0.0254,
        "ft foot feet": 0.3048,
        "yd yard": 0.9144,
        "mi mile": 1609.344,
    },
    "volume": {
        "µl μl microliter microlitre": 1e-6,
        "ml milliliter millilitre cc": 1e-3,
        "dl deciliter decilitre": 0.1,
        "l liter litre": 1,
        "tsp teaspoon": 0.005,
        "tbsp tablespoon": 0.015,
        "cup": 0.24,
        "gal gallon": 3.785411784,
    },
    "time": {
        "ns nanosecond": 1e-9,
        "ms millisecond": 1e-3,
        "s sec second": 1,
        "min minute": 60,
        "h hr hour": 3600,
        "day": 86400,
        "wk week": 604800,
    },
    "calendar": {"month": 1, "yr year": 12, "decade": 120, "century centuries": 1200},
    "speed": {"kph kmh": 1, "mph": 1.609344, "knot": 1.852},
    "data": {"bit": 1, "byte": 8, "kb kilobyte": 8e3, "mb megabyte": 8e6, "gb gigabyte": 8e9, "tb terabyte": 8e12}
    | {"Kb kilobit": 1e3, "Mb megabit": 1e6, "Gb gigabit": 1e9},
    "energy": {"J joule": 1, "kj kilojoule": 1e3, "cal calorie": 4.184, "kcal kilocalorie": 4184, "kwh": 3.6e6},
    "power": {"mW milliwatt": 1e-3, "W watt": 1, "kw kilowatt": 1e3, "MW megawatt": 1e6},
    "voltage": {"mV millivolt": 1e-3, "V volt": 1, "kv kilovolt": 1e3},
    "current": {"mA milliamp": 1e-3, "amp ampere": 1},
    "frequency": {"hz hertz": 1, "khz": 1e3, "mhz": 1e6, "ghz": 1e9},
    "pressure": {"Pa pascal": 1, "kpa": 1e3, "mmhg": 133.322, "psi": 6894.76, "atm": 101325},
    "amount": {"µmol μmol": 1e-6, "mmol millimole": 1e-3, "mol mole": 1},
    "concentration": {"nM nanomolar": 1e-9, "µM μM micromolar": 1e-6, "mM millimolar": 1e-3, "M molar": 1},
    "celsius": {"°c celsius": 1},
    "fahrenheit": {"°f fahrenheit": 1},
    "kelvin": {"kelvin": 1},
    "angle": {"° deg degree": 1, "rad radian": 57.29577951308232},
    "dollar": {"$ usd dollar": 1, "¢ cent": 0.01},
    "euro": {"€ eur euro": 1},
    "sterling": {"£ gbp": 1},
    "yen": {"¥ jpy yen": 1},
    "rupee": {"₹ inr rupee": 1},
    "percent": {"%": 1},
}
_UNITS = {
    spelling: Unit(dimension, size)
    for dimension, sizes in _SIZES.items()
    for names, size in sizes.items()
    for name in names.split()
    for spelling in ([name, name + "s"] if len(name) > 2 or name in ("lb", "hr", "kg") else [name])
}
# One word, two meanings: "5 pounds" may be money, and "90 degrees" a temperature.
_CONFUSED = [{"mass", "sterling"}, {"angle", "celsius"}, {"angle", "fahrenheit"}, {"angle", "kelvin"}]


def find_unit(word: str) -> Unit | None:
    """The unit that a word or symbol names. Case counts only where it tells two units apart, as in mW and MW."""
    return _UNITS.get(word) or (_UNITS.get(word.lower()) if len(word) > 1 or word == "L" else None)


def may_be_confused(a: Unit, b: Unit) -> bool:
    """Whether two units of different dimensions can still be two names for one thing."""
    return {a.dimension, b.dimension} in _CONFUSED
