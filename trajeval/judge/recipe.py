"""A recipe describes one failure, closely enough that a model can say whether a run has it."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct
lazy import yaml

from trajeval.model import Severity
from trajeval.model.choices import unknown
lazy from trajeval.readers.documents import load_document

SHIPPED = Path(__file__).with_name("recipes")


class Recipe(Struct, frozen=True, omit_defaults=True):
    """One failure.

    Attributes:
        name: The kind of the finding.
        match: What the failure is.
        not_a_match: What is close to it and fine.
        false_positives: What is commonly mistaken for it.
        evidence: What to quote.
        when_unclear: What to answer when the trace does not decide it.
        show_reference: Whether the model also sees the case's reference.
    """

    name: str
    match: str
    not_a_match: str = ""
    false_positives: list[str] = []
    evidence: str = ""
    when_unclear: str = ""
    severity: Severity = "high"
    blocking: bool = True
    show_reference: bool = False

    def __post_init__(self) -> None:
        if not self.name.strip() or not self.match.strip():
            raise ValueError("'name' and 'match' may not be empty")

    def to_yaml(self) -> str:
        return yaml.safe_dump(msgspec.to_builtins(self), sort_keys=False, allow_unicode=True, width=100)

    def save(self, path: str | PathLike[str]) -> None:
        """Write a new file. One that exists may hold a person's edits, so it is never replaced."""
        with open(path, "x", encoding="utf-8") as file:
            file.write(self.to_yaml())

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(self.to_yaml())


def shipped_recipes() -> list[str]:
    return sorted(path.stem for path in SHIPPED.glob("*.yaml"))


def load_recipe(source: Recipe | Mapping[str, Any] | str | PathLike[str]) -> Recipe:
    """A recipe from a shipped one's name, a YAML or JSON file, or a dict."""
    if isinstance(source, Recipe):
        return source
    if isinstance(source, Mapping):
        return _from_fields(source, "The recipe")
    if not isinstance(source, str | PathLike):
        raise ValueError(f"recipe must be a name, a file or a dict, not {type(source).__name__}.")
    if source in shipped_recipes():
        path = SHIPPED / f"{source}.yaml"
    elif (path := Path(source)).suffix.lower() not in (".yaml", ".yml", ".json"):
        raise unknown("recipe", source, shipped_recipes())

    fields = load_document(path)
    if not isinstance(fields, Mapping):
        raise ValueError(f"{path} must hold one recipe, with at least 'match'.")
    return _from_fields({"name": path.stem, **fields}, str(path))


def _from_fields(fields: Mapping[str, Any], where: str) -> Recipe:
    for key in fields:
        if key not in Recipe.__struct_fields__:
            raise unknown("key of a recipe", key, Recipe.__struct_fields__)
    given = {key: value for key, value in fields.items() if value is not None}
    # People write any of these as a sentence or as a list.
    if isinstance(given.get("false_positives"), str):
        given["false_positives"] = [given["false_positives"]]
    for key in ("match", "not_a_match", "evidence", "when_unclear"):
        if isinstance(value := given.get(key), list) and all(isinstance(item, str) for item in value):
            given[key] = "\n".join(value)
    try:
        return msgspec.convert(given, Recipe)
    except msgspec.ValidationError as error:
        raise ValueError(f"{where}: {error}.") from None
