"""How often `cw.select` finds a signature that is there, and one that is not."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

import coda_widgets as cw

from .measuring import Rows

_TRUE = {"0", "1", "2", "3"}


def rows() -> Rows:
    yield "Design", "Runs", "Outcome", "Mean score", "Without parts"
    for family in ("gaussian", "logit"):
        found = list(_searches(family, rows=120, parts=400, effect=1, runs=10))
        sizes = [len(each.parts) for each in found]
        whole = sum(set(each.parts) >= _TRUE for each in found)
        outcome = f"all four in {whole}, among {min(sizes)} to {max(sizes)} chosen"
        yield f"4 true parts of 400 in 120 rows, {family}", "10", outcome, *_scores(found)
    for family in ("gaussian", "logit"):
        found = list(_searches(family, rows=50, parts=60, effect=0, runs=40))
        outcome = f"some parts in {sum(bool(each.parts) for each in found)}"
        yield f"Noise, 60 parts in 50 rows, {family}", "40", outcome, *_scores(found)


def _searches(family: str, rows: int, parts: int, effect: int, runs: int) -> Iterator[cw.Selection]:
    for seed in range(runs):
        random = np.random.default_rng(seed)
        logs = random.normal(size=(rows, parts))
        signal = effect * logs[:, :4] @ [1, 1, -1, -1]
        y = random.normal(signal) if family == "gaussian" else random.logistic(2 * signal) > 0
        table = pd.DataFrame(np.exp(logs)).assign(y=y)
        yield cw.select(table, range(parts), "y", total=None, max_parts=rows // 3)


def _scores(found: list[cw.Selection]) -> list[str]:
    means = np.mean([(each.score, each.baseline) for each in found], axis=0)
    return [f"{found[0].metric} {mean:.2f}".replace("-", "−") for mean in means]
