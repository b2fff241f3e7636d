"""The same models, fitted with other values in place of the zeros."""

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats, Ints
from ..data.sample import Sample, make_sample
from ..errors import CodaError
from ..inference import Estimates
from ..inference.methods import Method
from ..spec import Spec
from ..text import counted
from .nested import NestedModels, Table
from .sample_fits import SampleFits, TableFits

# 1.5 times 65% of a detection limit is nearly the limit itself.
FACTORS = (0.01, 0.03, 0.1, 0.3, 0.6, 1.0, 1.5)
_FACTORS_FOR_VERDICTS = (1.5, 0.1, 0.01)
RIVALS_OF_CENSORED = ("multiplicative", "lrem")  # the other methods for detection limits

Variant = float | str  # a factor for the imputed values, or another way to treat zeros


@dataclass(frozen=True, eq=False)
class Refit:
    """What is kept of a refit: small, and enough to read it through any partition."""

    estimates: dict[str, Estimates]
    methods: dict[str, Method]
    tests: Table

    @classmethod
    def of(cls, nested: NestedModels) -> "Refit":
        names = {nested.main_name, "classical"} & nested.fits.keys()
        return cls(
            {name: nested.errors.estimates(nested.fits[name]) for name in names},
            {name: nested.calibration(name).method for name in names},
            nested.tests,
        )

    def terms(
        self, model: str, weights: Floats, dimensions: Ints, confidence: float
    ) -> dict[str, Floats]:
        """What each row of `weights` reads, as picked from a space of its `dimensions`."""
        estimates, numbers = self.estimates[model].combine(weights), np.empty((3, len(weights)))
        for count in set(dimensions.tolist()):
            rows = dimensions == count
            numbers[:, rows] = self.methods[model].assess(estimates[rows], confidence, count)
        columns = dict(zip(("p_value", "ci_low", "ci_high"), numbers, strict=True))
        return {"estimate": estimates.values, "std_error": estimates.std_error, **columns}


@dataclass(frozen=True, eq=False)
class Rivals:
    """The refits of `nested`, which `spec` asked of `fits`. Each is made when first needed."""

    fits: TableFits
    spec: Spec
    nested: NestedModels

    @property
    def has_unmeasured_values(self) -> bool:
        """Whether zeros were replaced, or the response has some that lie below a limit."""
        sample = self.nested.sample
        return bool(sample.accounting.imputed or sample.response_below_limit)

    @property
    def could_be_censored(self) -> bool:
        """Whether some zeros below a detection limit were replaced in another way."""
        compositions = self.nested.sample.compositions.values()
        return any(x.imputed and x.recipe.spec.zeros in RIVALS_OF_CENSORED for x in compositions)

    def for_verdicts(self) -> dict[str, Refit]:
        """The refits that a "Yes" must survive, each under the words that say how it differs."""
        sample = self.nested.sample
        variants: list[Variant] = [max(FACTORS)] if sample.response_below_limit else []
        if sample.accounting.imputed:
            variants = rival_variants(self.could_be_censored)
        refits = {self.describe(each): self.refit(each) for each in variants}
        return {how: refit for how, refit in refits.items() if refit}

    def describe(self, variant: Variant, lowest: float | None = None) -> str:
        """With `lowest`, a range of factors."""
        if isinstance(variant, str):
            return describe_variant(variant)
        sample, clauses = self.nested.sample, []
        if sample.accounting.imputed:
            span = f"{variant:g}" if lowest is None else f"{lowest:g} to {variant:g}"
            clauses.append(f"imputed values {span} times as large")
        if (below := sample.response_below_limit) and variant > 1:
            zeros = counted(len(below.rows), "zero")
            clauses.append(f"the response's {zeros} raised towards {below.limit:.6g}")
        return f"with {' and '.join(clauses) or 'the values as they are'}"

    def refit(self, variant: Variant) -> Refit | None:
        """None if the model cannot be fitted that way."""
        if variant == 1:
            return Refit.of(self.nested)
        return self.nested.remember(("rival", variant), lambda: self._refit(variant))

    def _refit(self, variant: Variant) -> Refit | None:
        table, words = self.fits.table, f"Refitting {self.describe(variant)}…"
        try:
            if isinstance(variant, str):
                sample = make_sample(table, self.spec.replace(zeros=self._methods(variant)))
            else:
                sample = _scaled(self.nested.sample, variant)
            # The totals stay those in use, whatever "auto" would make of the new values.
            totals = {name: total.choice for name, total in self.nested.totals.items()}
            spec = self.spec.replace(total=totals.get("", totals))
            refitted = SampleFits(table, sample).nested(spec, lambda _: self.fits.report(words))
        except CodaError:
            return None
        return Refit.of(refitted)

    def _methods(self, other: str) -> str | dict[str, str | None] | None:
        methods = {
            name: other if each.zeros in RIVALS_OF_CENSORED else each.zeros
            for name, each in self.spec.compositions.items()
        }
        return methods.get("", methods)


def rival_variants(could_be_censored: bool) -> list[Variant]:
    """The other treatments of zeros that a "Yes" must survive."""
    return ["censored", *_FACTORS_FOR_VERDICTS] if could_be_censored else [*_FACTORS_FOR_VERDICTS]


def describe_variant(variant: Variant) -> str:
    if isinstance(variant, str):
        return "with the zeros estimated from the other parts"
    return f"with imputed values {variant:g} times as large"


def _scaled(sample: Sample, factor: float) -> Sample:
    """A response's zeros cannot fall. They rise with factors above 1, to their limit at 1.5."""
    response = sample.response
    if (below := sample.response_below_limit) and factor > 1:
        response = response.copy()
        response[below.rows] = below.limit * min(2 * (factor - 1), 1)
    compositions = {name: x.with_imputed_times(factor) for name, x in sample.compositions.items()}
    return replace(sample, compositions=compositions, response=response)
