"""What every section of spliceql.toml has in common."""

from collections.abc import Mapping
from typing import Any, Self

from pydantic import BaseModel, ConfigDict


class Section(BaseModel):
    """A class `Reads` is the section [reads]. A docstring under a field documents that setting."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    @classmethod
    def of(cls, settings: Mapping[str, Any]) -> Self:
        """This section, from a job's settings."""
        section = cls.__name__.lower()
        return cls(**{key: settings[f"{section}.{key}"] for key in cls.model_fields})
