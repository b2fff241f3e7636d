"""One step of the path, by the names of its parts."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from ..data.covariates import without_covariate
from ..errors import CodaError
from ..geometry.balance import Balance
from ..geometry.sbp import SBP
from ..geometry.tree import halved
from ..text import counted, formatted, listing, number
from .lasso import StalledError
from .search import Found, search
from .study import Study
from .validation import MOST_PARTS, Problem, Work


@dataclass(frozen=True, eq=False)
class Choice:
    """The parts at a `step`: the one that the search chose, or another that the user looks at."""

    study: Study
    found: Found
    step: int

    @cached_property
    def weights(self) -> pd.Series:
        """Of the parts in this step, from the most positive to the most negative."""
        weights = self._by_part(self.found.validated.path.weights[self.step], "weight")
        return weights[weights != 0].sort_values(ascending=False, kind="stable")

    @cached_property
    def stability(self) -> pd.Series:
        """Of every part, the most stable first."""
        shares = self._by_part(self.found.stability[self.step], "stability")
        shares = shares.reindex(pd.Index(self.study.tried, name="part"), fill_value=0.0)
        return shares.sort_values(ascending=False, kind="stable")

    @property
    def parts(self) -> tuple[str, ...]:
        return tuple(self.weights.index)

    @cached_property
    def sbp(self) -> SBP | None:
        """The positive parts against the negative. The splits within each side are provisional."""
        if not self.parts:
            return None
        sides = [tuple(self.weights.index[np.sign(self.weights) == sign]) for sign in (1, -1)]
        within = [balance for side in sides for balance in halved([(part,) for part in side])]
        return SBP.from_balances([Balance(sides[0], sides[1]), *within], parts=self.parts)

    def _by_part(self, values: np.ndarray, name: str) -> pd.Series:
        return pd.Series(values, pd.Index(self.study.preparation.parts, name="part"), name=name)

    # What the search came to, whichever step this is.

    @property
    def verdict(self) -> str:
        study, size = self.study, self.found.validated.path.sizes[self.found.step]
        among, response = counted(len(study.tried), "part"), study.response.name
        if not size:
            return (
                f"No parts were chosen: among the {among}, none were found that clearly help to "
                f"predict '{response}' in new rows."
            )
        return f"{size} of the {among} were chosen to predict '{response}'."

    @property
    def scores(self) -> str:
        found, metric = self.found, self.study.loss.metric
        reading = "" if metric.higher_is_better else " (lower is better)"
        if metric.chance is not None and found.baseline != metric.chance:
            reading = f" ({metric.chance} is chance)"
        score, baseline = (score_text(each) for each in (found.score, found.baseline))
        return (
            f"In cross-validation, on rows that took no part in the choice, the {metric.name} is "
            f"{score}, against {baseline} {_without_parts(self.study)}{reading}."
        )

    @property
    def notes(self) -> list[str]:
        validated, most = self.found.validated, self.found.problem.most
        is_cut = validated.best == len(validated.path) - 1 > 0 and self.found.step > 0
        if (
            is_cut
            and most < len(self.study.preparation.parts)
            and validated.path.sizes[-1] > most / 2
        ):
            cut = f"The search stops at {most} parts, where prediction was still improving."
            return [*self.study.notes, cut]
        return self.study.notes


def _without_parts(study: Study) -> str:
    """What predicts when no part does."""
    kept = {
        "the covariates": bool(study.sample.covariates),
        "the other compositions": len(study.sample.compositions) > 1,
        "the total": study.total.kind != "none",
    }
    names = [name for name, is_there in kept.items() if is_there]
    return f"with {listing(names, quote=False)} alone" if names else "with no part"


def score_text(score: float) -> str:
    return formatted(score, "z.2f") if abs(score) < 10 else number(score)


def choose(study: Study, seed: int = 0, most: int = MOST_PARTS) -> Work[Choice]:
    """The step that the search chooses."""
    try:
        found = yield from search(Problem(study.loss, study.columns, study.units, most), seed)
    except StalledError:
        covariates = study.spec.covariates
        raise CodaError(
            f"In some folds '{study.response.name}' is predicted perfectly "
            f"{_without_parts(study)}, so their effects would be infinite. Use fewer "
            "covariates, or add rows.",
            [without_covariate(study.spec, name) for name in covariates[-3:]],
        ) from None
    return Choice(study, found, found.step)
