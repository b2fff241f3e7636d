"""All the fits made so far on one sample, so that a change refits only the models it affects."""

from collections.abc import Callable
from functools import cached_property, partial

import pandas as pd

from ..data.closed import find_complement
from ..data.sample import Sample, make_sample
from ..errors import CodaError, Remedy
from ..geometry.totals import Total
from ..spec import Spec
from ..text import listing
from .cache import Recent
from .covariance import Errors
from .design import CollinearError, Columns, Design
from .failures import collinear_error, convergence_error, require_enough_rows
from .families import Family, choose_family
from .features import Features
from .fitted import Fit, fit_model
from .nested import Nested
from .newton import NotConvergedError
from .peaks import highest_peak, safe_start

Progress = Callable[[str], None]


class Study:
    """A sample, its design, and a hierarchy of models for each family tried on it."""

    def __init__(self, table: pd.DataFrame, spec: Spec, sample: Sample | None = None) -> None:
        self.sample = make_sample(table, spec) if sample is None else sample
        self.features = Features.of(self.sample)
        self._table = table
        self._columns: Recent[Columns] = Recent(16)
        self._families: Recent[tuple[Family, str | None]] = Recent(32)
        self._hierarchies: Recent[_Hierarchy] = Recent(8)
        self._nested: Recent[Nested] = Recent(32)

    @property
    def nbytes(self) -> int:
        """Roughly: the log parts, the design, and a few columns for totals and responses."""
        return 8 * len(self.sample) * (2 * self.features.count + 8)

    @cached_property
    def design(self) -> Design:
        return Design(self.features)

    @cached_property
    def sizeless(self) -> str | None:
        """Why `total="auto"` fits no total, if so."""
        composition = self.sample.composition
        spec = composition.recipe.spec
        if composition.sizeless or spec.size is not None:
            return composition.sizeless
        if not (others := find_complement(self._table, spec.sources)):
            return None
        return (
            f"with {listing(others)} the parts add up to a constant, so their size only mirrors "
            "what is left out"
        )

    def total(self, spec: Spec) -> Total:
        """The total that `spec` asks for."""
        composition = self.sample.composition
        choice = spec.total
        if choice == "auto":
            reason = composition.sizeless if spec.closed is False else self.sizeless
            choice = None if reason else "geometric"
        total = Total.of(choice, composition.parts)
        if composition.closed and total.kind != "none":
            raise CodaError(
                f"There is no size to put in a total, because {composition.sizeless}. Use "
                "total=None, or closed=False if the rows' sums really vary.",
                [Remedy("Use no total", {"total": None})],
            )
        return total

    def family(self, spec: Spec) -> tuple[Family, str | None]:
        """The family that `spec` asks for, and the reason if it was chosen automatically."""
        key = (spec.family, spec.levels is None)
        return self._families.get(key, lambda: choose_family(self.sample, spec))

    def nested(self, spec: Spec, progress: Progress) -> Nested:
        """The models that `spec` calls for, fitting those that are new."""
        family, total = self.family(spec)[0], self.total(spec)
        coding = (family.name, spec.levels, spec.event)
        tried = len({*spec.parts, *(spec.explored if isinstance(spec.explored, tuple) else ())})

        def assemble() -> Nested:
            errors = Errors.of(spec, self.sample, family)
            hierarchy = self._hierarchies.get(coding, lambda: _Hierarchy(self, family, spec))
            try:
                fits, baseline = hierarchy.fits(self, total, progress)
            except CollinearError as failure:
                raise collinear_error(failure, self.features, spec) from None
            except NotConvergedError as failure:
                raise convergence_error(failure, self.design, spec) from None
            nested = Nested(
                family, hierarchy.response, self.features, total, errors, fits, baseline, tried
            )
            errors.estimates(nested.main)  # so that errors that cannot be had fail the fit
            return nested

        return self._nested.get((coding, total, spec.cov_type, spec.inference, tried), assemble)

    def columns(self, model: str, total: Total | None) -> Columns:
        """The columns of "baseline", "null" or "composition_only", and of a total if given."""
        if model == "baseline":
            null = self.design.null
            return Columns(null.leading[:, :1], None, null.to_features[:, :1])
        columns = self.design.null if model == "null" else self.design.composition_only
        if total is None:
            return columns
        return self._columns.get((model, total), lambda: self.design.with_total(columns, total))


class _Hierarchy:
    """The fits of one family to one coding of the response."""

    def __init__(self, study: Study, family: Family, spec: Spec) -> None:
        self.response = family.read_response(study.sample, spec)
        self._likelihood = family.likelihood(self.response.values, study.sample)
        self._intercepts = len(self.response.levels or ()) - 1 if family.kind == "ordinal" else 1
        self._fits: Recent[Fit] = Recent(16)

    def fits(self, study: Study, total: Total, progress: Progress) -> tuple[dict[str, Fit], Fit]:
        slopes = study.features.count - 2 - (total.kind == "none")
        require_enough_rows(study.sample, slopes + self._intercepts)

        def fit(model: str, added: Total | None, inner: Fit | None, title: str) -> Fit:
            def make() -> Fit:
                columns = study.columns(model, added)
                text = f"Fitting the {title} model to {len(study.sample):,} rows…"
                tick = partial(progress, text)
                nearest = fit_model(self._likelihood, columns, safe_start(inner), tick)
                return highest_peak(nearest, tick)

            return self._fits.get((model, added), make)

        null = baseline = fit("baseline", None, None, "null")
        if study.sample.covariates:
            null = fit("null", None, baseline, "null")
        shares = fit("composition_only", None, null, "composition-only")
        if total.kind == "none":
            return {"composition_only": shares, "null": null}, baseline
        geometric = Total("geometric", study.features.parts)
        full = classical = fit("composition_only", geometric, shares, "full")
        if total.kind == "sum":
            full = fit("composition_only", total, shares, "full")
        return {
            "classical": classical,
            "full": full,
            "composition_only": shares,
            "total_only": fit("null", total, null, "total-only"),
            "null": null,
        }, baseline
