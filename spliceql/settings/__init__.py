"""spliceql.toml: the inputs, and every number that a method leaves open."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from spliceql.errors import SpliceqlError, suggestion
from spliceql.settings.annotation import Annotation
from spliceql.settings.features import Features
from spliceql.settings.inclusion import Inclusion
from spliceql.settings.inputs import Inputs
from spliceql.settings.linkage import Linkage
from spliceql.settings.models import Models
from spliceql.settings.patterns import Patterns
from spliceql.settings.reads import Reads
from spliceql.settings.section import Section
from spliceql.settings.variants import Variants

SECTIONS: dict[str, type[Section]] = {
    section.__name__.lower(): section
    for section in (
        Inputs, Annotation, Reads, Inclusion, Features, Models, Variants, Linkage, Patterns
    )
}  # fmt: skip


@dataclass(frozen=True)
class Settings:
    inputs: dict[str, list[str]]
    """The paths as written, for each key that has any."""
    values: dict[str, Any]
    """All other settings by `section.key`, defaults included."""


def read_settings(path: Path) -> Settings:
    try:
        given = tomllib.loads(path.read_text("utf-8-sig"))
    except ValueError as error:
        raise SpliceqlError(f"{path} is not valid TOML: {error}. Correct that line.") from error
    return validate(given, str(path))


def as_written(inputs: Mapping[str, Sequence[str | Path]]) -> dict[str, str | list[str]]:
    """The section [inputs]: a list only where there are several files."""
    return {k: str(v[0]) if len(v) == 1 else list(map(str, v)) for k, v in inputs.items()}


def validate(given: Mapping[str, Any], origin: str) -> Settings:
    for name, section in given.items():
        if name not in SECTIONS or not isinstance(section, Mapping):
            hint = suggestion(name, SECTIONS) if isinstance(section, Mapping) else _home_of(name)
            raise SpliceqlError(
                f"{origin}: {name} is not a section.{hint} The sections are {', '.join(SECTIONS)}."
            )
    sections = {name: _section(name, given.get(name, {}), origin) for name in SECTIONS}
    inputs = sections.pop("inputs")
    return Settings(
        {key: [v] if isinstance(v, str) else v for key, v in inputs.items() if v},
        {f"{name}.{key}": v for name, section in sections.items() for key, v in section.items()},
    )


def _section(name: str, given: Mapping[str, Any], origin: str) -> dict[str, Any]:
    try:
        return SECTIONS[name].model_validate(given).model_dump(mode="json")
    except ValidationError as error:
        fault = error.errors()[0]
        if not fault["loc"]:
            rule = fault["msg"].removeprefix("Value error, ")
            raise SpliceqlError(f"{origin}: in [{name}], {rule}. Correct the values.") from error
        key = str(fault["loc"][0])
        if fault["type"] == "extra_forbidden":
            keys = SECTIONS[name].model_fields
            hint = suggestion(key, keys) or _home_of(key) or f" It has {', '.join(keys)}."
            raise SpliceqlError(f"{origin}: [{name}] has no key {key}.{hint}") from error
        raise SpliceqlError(
            f"{origin}: {name}.{key} is {fault['input']!r}. {fault['msg']}. Correct the value."
        ) from error


def _home_of(key: str) -> str:
    homes = [name for name, section in SECTIONS.items() if key in section.model_fields]
    return f" That key belongs under [{homes[0]}]." if homes else ""
