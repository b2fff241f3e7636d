"""A fitted regression, read through its partitions. Sentences, checks and charts all start here."""

from dataclasses import replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..data.levels import require_level
from ..design.design import Design
from ..design.group_means import SCOPES, WITHIN
from ..design.inputs import Inputs
from ..design.products import Factor, Moderator
from ..design.terms import Balances, Coefficient, Size
from ..errors import Caution, CodaError
from ..geometry.totals import Total
from ..names import UNLABELLED, Names
from ..spec import Spec
from . import advice
from .described import DescribedSample
from .doubts import Judge, Verdict
from .idle import refuse_idle
from .model import Model, Terms, read_only
from .nested import NestedModels
from .rivals import Rivals
from .sample_fits import TableFits


class Regression(DescribedSample):
    """It never changes: `refit`, `of` and `at` give another.

    Much is said of one composition at a time, and of one group of a moderator. `of` and `at` choose
    which; `parts`, `sbp`, `total` and `composition` are then that composition's.
    """

    def __init__(self, fitter: TableFits, spec: Spec) -> None:
        super().__init__(fitter, spec)
        self.nested: NestedModels = self.sample_fits.nested(spec, fitter.report)
        self.family: str = self.nested.family.name
        self.totals = self.nested.totals
        self.models = {
            name: Model(name, self.nested, self.partitions, spec.confidence, self.names)
            for name in self.nested.fits
        }
        self.main: Model = self.models[self.nested.main_name]
        self.rivals = Rivals(fitter, spec, self.nested)
        self._group: Any = None
        self._scope: str | None = None

    @property
    def design(self) -> Design:
        return self.main.design

    def of(self, composition: str) -> Self:
        """The same fit, speaking of one of its compositions, or of "between" or "within" groups."""
        composition = str(composition)
        scope, _, rest = composition.partition(":")
        if self.spec.within and scope in SCOPES:
            scoped = self._with(_scope=scope)
            return scoped.of(rest) if rest else scoped
        return super().of(composition)

    @property
    def _subjects(self) -> list[str]:
        return [*self.partitions, *self.design.scopes]

    def each_scope(self) -> list[Self]:
        """The scope in focus, or else between groups and then within. Without those, just this."""
        return list(map(self.of, SCOPES)) if self.spec.within and self._scope is None else [self]

    def each_reading(self) -> list[Self]:
        """`each_scope` of `each_composition`."""
        return [scoped for each in self.each_composition() for scoped in each.each_scope()]

    @property
    def scope(self) -> str:
        """The scope in focus: by default "within" groups, or "" if the model does not tell."""
        return (self._scope or WITHIN) if self.spec.within else ""

    @property
    def total(self) -> Total:
        """The total in use, also where `spec` left the choice to "auto"."""
        return self.totals[self.focus]

    @property
    def factors(self) -> list[Factor]:
        """The terms of the composition in focus: its balances, then any total."""
        found = (self.design.factor(kind, self.focus, self.scope) for kind in (Balances, Size))
        return [factor for factor in found if factor]

    def coordinate_table(self) -> pd.DataFrame:
        """Each row's balances and total, for the composition in focus."""
        inputs, terms, values = Inputs.of(self.sample), [], []
        for factor in self.factors:
            rows, weights = factor.read(self.partitions)
            terms += [row.term for row in rows]
            values.append(factor.columns(inputs) @ weights.T)
        return pd.DataFrame(np.hstack(values), self.sample.index, terms, copy=False)

    @property
    def moderator(self) -> Moderator | None:
        return self.design.moderator

    def at(self, group: Any) -> Self:
        """The same fit, speaking of rows with this level or value of the moderator."""
        if (moderator := self.moderator) is None:
            raise CodaError("This model has no moderator, so it has no groups. Name one with by=.")
        if levels := moderator.coding.levels:
            return self._with(_group=levels[require_level(group, [*levels], moderator.name, "at")])
        if not isinstance(group, int | float | np.number) or not np.isfinite(group):
            raise CodaError(f"'{moderator.name}' holds numbers, so give one, not {group!r:.40}.")
        return self._with(_group=float(group))

    def each_group(self) -> list[Self]:
        """The group in focus, or else each in turn. Without a moderator, just this."""
        if self.moderator is None or self._group is not None:
            return [self]
        return list(map(self.at, self.moderator.groups))

    @property
    def group(self) -> Any:
        """The moderator's level or value in focus: by default its reference level, or its mean."""
        if self.moderator is None or self._group is not None:
            return self._group
        return self.moderator.groups[0]

    @property
    def group_label(self) -> str:
        """`sex is male`; or nothing, without a moderator."""
        return "" if self.moderator is None else group_label(self.moderator, self.group, self.names)

    @property
    def subject(self) -> tuple[NestedModels, str | None, Any, str | None]:
        """What is spoken of: the fit, composition, group and scope. No partition changes it."""
        return self.nested, self._focus, self._group, self._scope

    def whole(self) -> Self:
        """The same fit, speaking of all its compositions and groups again."""
        return self.unfocused()._with(_group=None, _scope=None)

    def under(self, names: Names) -> Self:
        """The same fit, with other names for people."""
        models = {name: replace(model, names=names) for name, model in self.models.items()}
        other = self._with(names=names, models=models, main=models[self.main.name])
        vars(other).pop("terms", None)
        return other

    def _with(self, **attributes: Any) -> Self:
        other = super()._with(**attributes)
        vars(other).pop("slopes", None)
        return other

    @cached_property
    def terms(self) -> Terms:
        """Every coefficient as plain arrays, with its `verdict` and any `doubt`."""
        return read_only(self.judged(self.main.terms, self.main.weights))

    @cached_property
    def slopes(self) -> Terms:
        """Like `terms`, for the balances and total of the composition and group in focus."""
        if self.moderator is None:
            kinds = zip(*(self.terms[x] for x in ("kind", "composition", "scope")), strict=True)
            own = [(kind, self.focus, self.scope) for kind in ("balance", "total")]
            rows = [row for row, each in enumerate(kinds) if each in own]
            return {name: column[rows[0] : rows[-1] + 1] for name, column in self.terms.items()}
        named, weights = self.slope_reading()
        return read_only(self.judged(self.main.table(named, weights), weights))

    def slope_reading(self) -> tuple[list[Coefficient], Floats]:
        """The rows of `slopes`, and the weights that read them off the fit."""
        readings = [(factor, *factor.read(self.partitions, self.names)) for factor in self.factors]
        weights = np.vstack([self.design.slopes(x, own, self.group) for x, _, own in readings])
        return [row for _, own, _ in readings for row in own], weights

    def judged(
        self, terms: Terms, weights: Floats, model: str | None = None, explored: bool | None = None
    ) -> dict[str, Any]:
        """`terms`, which `weights` reads off the main model or another, with a verdict on each."""
        explored = bool(self.spec.explored) if explored is None else explored
        found = Judge(self.rivals).terms(model or self.main.name, weights, terms, explored)
        return {**terms, **found}

    def verdict(self, test: str) -> Verdict:
        """The answer to one of the tests, and the doubt behind an "Unclear"."""
        return Judge(self.rivals).test(test)

    @cached_property
    def notes(self) -> tuple[str, ...]:
        """The choices and facts behind the numbers, a sentence each."""
        return advice.notes(self.sample_fits, self.nested, self.spec)

    @property
    def cautions(self) -> tuple[Caution, ...]:
        """Reasons to distrust the intervals or tests, with their remedies."""
        of_fit = self.nested.remember("cautions", lambda: advice.cautions(self.nested))
        of_terms = advice.unbounded(self.nested, self.main.terms)
        return (*advice.data_cautions(self.nested, self.spec), *of_fit, *of_terms)

    def refit(self, **changes: Any) -> Self:
        """The analysis with some of `fit`'s arguments changed, reusing the fits that still hold."""
        spec = self.spec.amend(**changes)
        refuse_idle(spec, self.fitter.table, among=changes)
        other = type(self)(self.fitter, spec)
        focus = self._focus if self._focus in other.partitions else other._focus
        moderator = other.moderator if spec.by == self.spec.by else None
        group = self._group if moderator and moderator.has_group(self._group) else None
        return other._with(_focus=focus, _group=group, _scope=self._scope if spec.within else None)

    def refit_composition(self, **changes: Any) -> Self:
        """`refit`, with changes that concern only the composition in focus."""
        return self.refit(**self.spec.for_composition(self.focus, changes))

    def with_sbp(self, sbp: Any) -> Self:
        """The same fit read through another partition of the same parts. Nothing is refitted."""
        if self._focus is None or isinstance(sbp, dict):
            return self.refit(sbp=sbp)
        return self.refit_composition(sbp=sbp)

    def as_explored(self, scheffe: Any = True) -> Self:
        """If `scheffe`, the same fit with its balances taken as found by exploring."""
        if not isinstance(scheffe, bool | np.bool_):
            raise CodaError("scheffe= takes True or False.")
        return self.refit(explored=True) if scheffe and not self.spec.explored else self


def group_label(moderator: Moderator, group: Any, names: Names = UNLABELLED) -> str:
    """`sex is male`, or `age is 42.0`."""
    value = moderator.text(group)
    if not moderator.coding.levels:
        value = names.amount(value, moderator.name)
    return f"{names(moderator.name)} is {value}"
