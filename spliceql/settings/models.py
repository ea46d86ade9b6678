"""[models]: which exons count as high or low, and how the classifiers are fitted and judged."""

from collections.abc import Mapping
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from spliceql.settings.section import Section

Sampling = Literal["random", "tomek", "unsampled"]
Discretisation = Literal["mdl", "plain"]


class Models(Section):
    high: float = Field(0.8, gt=0, lt=1)
    """An exon is high where its EIL is above this."""
    low: float = Field(0.2, gt=0, lt=1)
    """An exon is low where its EIL is below this."""
    loose_high: float = Field(0.6, gt=0, lt=1)
    """`high` for the models that `compare` names `_loose`."""
    loose_low: float = Field(0.4, gt=0, lt=1)
    """`low` for the models that `compare` names `_loose`."""
    cassettes_only: bool = False
    """Model only annotated cassette exons that overlap no other exon, as the thesis does."""
    folds: int = Field(10, ge=2, le=100)
    """Cross-validation folds. All exons of overlapping genes share a fold."""
    seed: int = Field(1, ge=0)
    """Seeds the folds and every random sample."""
    min_class_exons: int = Field(100, ge=10)
    """The high exons, and the low ones, that a tissue needs for a model or an evaluation."""
    max_exons: int = Field(20_000, ge=100)
    """The most exons that one fit learns from; a larger training set is sampled at random."""
    max_compared_exons: int = Field(4_000, ge=100)
    """The same for the models that only `compare` fits, whose cost grows faster."""
    sampling: Sampling = "random"
    """How the thesis's models thin the larger class: at random, by Tomek links, or not at all."""
    discretisation: Discretisation = "mdl"
    """How the networks bin a feature: by Fayyad and Irani's MDL rule, or into equal widths."""
    plain_bins: int = Field(10, ge=2, le=100)
    """The bins of `plain` discretisation."""
    pseudocount: float = Field(0.5, gt=0)
    """Added to every cell of a network's tables, and of the K2 score's."""
    max_parents: int = Field(10, ge=1, le=20)
    """The most parents of a node of `bayes10`, the class included."""
    svm_degree: int = Field(2, ge=1, le=5)
    """The degree of the polynomial kernel of `svm`."""
    leading_features: int = Field(8, ge=1, le=1000)
    """The features that `prediction_features` lists for each exon."""
    equal_variances: bool = False
    """Compare high and low exons by Student's t-test, as the thesis does, instead of Welch's."""

    @classmethod
    def declared(cls, settings: Mapping[str, Any]) -> Self:
        """As `of`, for a step that declares only the keys that it uses."""
        defaults = {f"models.{key}": field.default for key, field in cls.model_fields.items()}
        return cls.of({**defaults, **settings})

    @model_validator(mode="after")
    def _classes_are_apart(self) -> Self:
        if self.low > self.high or self.loose_low > self.loose_high:
            raise ValueError("low must not exceed high, nor loose_low loose_high")
        return self
