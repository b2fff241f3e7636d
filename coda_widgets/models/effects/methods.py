"""The methods with which a Result says what it means."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from ..model import Terms, as_table
from . import comparing, curves, scenarios
from .answers import answers
from .moves import checked_factor, natural_factor, term_effects
from .outcome import Outcome
from .parts import pair_measure, pair_terms, part_terms
from .plots import InterpretationPlots
from .sentences import preamble, sentences
from .start import Start, typical_row


def _table(terms: Terms, index: str, **attrs: Any) -> pd.DataFrame:
    table = as_table(terms, index)
    table.attrs |= attrs
    return table


class Interpretation(InterpretationPlots):
    """Sentences, other views of the coefficients, comparisons and scenarios.

    Wherever there is a `start`, it is None for the centre of the data (see `typical_row`), the
    label of a row, or a row as a dict or Series, whose gaps are filled from the centre. For an
    ordinal response, `level` picks the outcome "this level or above"; the default halves the rows.
    """

    def typical_row(self: Any) -> dict[str, Any]:
        """The centre of the data, as a row for `predict`.

        Parts and the exposure are at their geometric means, numeric covariates at their means and
        categories at their commonest level. Closed parts are rescaled to their constant sum.
        """
        return typical_row(self)

    def effects(self: Any, factor: float = 2, start: Any = None, level: Any = None) -> pd.DataFrame:
        """What goes with multiplying each balance's ratio, or every part, by `factor`.

        `attrs["measure"]` says what the estimates are: differences in the mean, odds ratios, rate
        ratios or, for a probit link, differences in probability at `start`. `outside` marks a
        change that takes `start` out of the observed data.
        """
        outcome = Outcome.of(self, level)
        effects = term_effects(outcome, checked_factor(factor), Start.of(self, start))
        return _table(effects, "term", measure=outcome.measure, factor=float(factor))

    def meaning(
        self: Any,
        factor: float | None = None,
        start: Any = None,
        level: Any = None,
        scheffe: bool = False,
    ) -> pd.DataFrame:
        """`effects`, with a `sentence` for each balance and the total.

        The factor is by default a doubling, or 10% more where the ratios of parts vary little.
        `scheffe` words them as for `explored=True`, with the intervals that allow for a search.
        `attrs["preamble"]` is what to say before them.
        """
        self = self.as_explored(scheffe)
        factor = natural_factor(self) if factor is None else checked_factor(factor)
        outcome, start = Outcome.of(self, level), Start.of(self, start)
        effects = term_effects(outcome, factor, start)
        texts = list(map(str, sentences(outcome, effects, factor, start)))
        columns = {"label": effects["label"], "sentence": texts} | effects
        attrs = {"measure": outcome.measure, "factor": factor, "preamble": preamble(self)}
        return _table(columns, "term", **attrs)

    def answers(self: Any) -> pd.DataFrame:
        """Each of `tests` as a `question`, a short `answer` and the `evidence` for it.

        The answer is "Yes", "No clear evidence", or "Unclear" if a second opinion disagrees.
        """
        return pd.DataFrame.from_dict(answers(self), orient="index").rename_axis("test")

    def per_part(self: Any, kind: str = "log_contrast") -> pd.DataFrame:
        """A coefficient for each part, the same under every partition.

        "log_contrast" weights the log parts, and adds up to zero. "pivot" is the coefficient that
        the balance of the part against all the others would have.
        """
        return _table(part_terms(self, kind), "part").drop(columns=["label", "verdict"])

    def pairwise(self: Any, factor: float = 2) -> pd.DataFrame:
        """For every two parts, what goes with multiplying their ratio by `factor`.

        It is the effect that their balance has in any partition that pairs them.
        `attrs["measure"]` says what the estimates are.
        """
        table = pd.DataFrame(pair_terms(self, checked_factor(factor)))
        table = table.drop(columns=["verdict", "verdict_explored"])
        table.attrs["measure"] = pair_measure(self)
        return table.set_index(["numerator", "denominator"])

    def compare(self: Any, other: Any) -> pd.DataFrame:
        """The coefficients beside those of another result, or of a dict of named results.

        Balances are matched by their parts, and turned to point the way that they do here.
        """
        return comparing.coefficient_table(comparing.named(self, other))

    def compare_totals(self: Any, subset: Sequence[str] | None = None) -> pd.DataFrame:
        """The coefficients under the geometric, sum and subset totals, and under none.

        `subset` is by default the result's own, or else the first part. `attrs["notes"]` names the
        balances that another total reverses or collapses.
        """
        return comparing.coefficient_table(comparing.with_each_total(self, subset))

    def compare_fit(self: Any, other: Any = None) -> pd.DataFrame:
        """The fit beside that of other results or, by default, under each of the four totals.

        Where rows or response differ, AIC and BIC are left out and `not_comparable` says why.
        """
        if other is None:
            return comparing.fit_table(comparing.with_each_total(self))
        return comparing.fit_table(comparing.named(self, other))

    def what_if(
        self: Any,
        start: Any = None,
        *,
        amounts: Mapping[str, float] | None = None,
        move: float | None = None,
        source: str | None = None,
        target: str | None = None,
        scale: float = 1.0,
    ) -> pd.DataFrame:
        """The expected response at `start` and in a scenario, and their difference, with intervals.

        The scenario sets parts to new `amounts` (closed parts make room in proportion), then moves
        the amount `move` from `source` to `target`, then multiplies every part by `scale`. A source
        or target that is left out means all the other parts, in proportion.

        An ordinal response has a row for each level's probability. `outside` marks extrapolation,
        `attrs["outside"]` explains it, and `attrs["amounts"]` holds the scenario.
        """
        start = Start.of(self, start)
        changed = scenarios.scenario(self, start, amounts, move, source, target, scale)
        return scenarios.what_if(self, start, changed)

    def reallocation(
        self: Any,
        parts: Any = None,
        source: str | None = None,
        moves: Sequence[float] | None = None,
        start: Any = None,
        level: Any = None,
    ) -> pd.DataFrame:
        """The outcome as an amount is `moved` into each of `parts` (by default, each part).

        It comes from `source`, or from all the other parts in proportion; a negative amount goes
        the other way. `moves` defaults to a grid over the usual variation, short of any zero.
        """
        outcome = Outcome.of(self, level)
        return curves.reallocation(outcome, Start.of(self, start), parts, source, moves)

    def effect_curves(
        self: Any, terms: Any = None, start: Any = None, level: Any = None
    ) -> pd.DataFrame:
        """The outcome as each of `terms` (by default, all balances and the total) changes alone.

        `factor` multiplies the balance's ratio, or every part, from `start`.
        """
        return curves.effect_curves(Outcome.of(self, level), Start.of(self, start), terms)
