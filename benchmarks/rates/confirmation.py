"""How often a balance that a search found in noise is confirmed on the rows set aside.

Run as `python -m benchmarks.rates.confirmation [runs]`.
"""

import sys
from collections.abc import Iterator

import numpy as np
import pandas as pd

import coda_widgets as cw
from coda_widgets.state.analysis import AnalysisState
from coda_widgets.state.kinds import RegressionKind

COLUMNS = ["Explored rows: p < 0.05", "Set aside: p < 0.05", '"Yes"', 'Global test: "Yes"']
_ON_A_SIDE = 3


def amounts(rng: np.random.Generator) -> tuple[np.ndarray, dict, dict]:
    return rng.lognormal(size=(150, 30)), {"y": rng.normal(size=150)}, {}


def reads(rng: np.random.Generator) -> tuple[np.ndarray, dict, dict]:
    weights = rng.lognormal(np.linspace(2, -3, 100), 1.5, (200, 100))
    counts = rng.multinomial(10_000, weights / weights.sum(axis=1, keepdims=True))
    return counts, {"y": rng.integers(0, 2, 200)}, {"zeros": "czm"}


def clusters(rng: np.random.Generator) -> tuple[np.ndarray, dict, dict]:
    site = np.arange(300) // 5
    parts = rng.lognormal(size=(60, 30))[site] * rng.lognormal(0, 0.5, (300, 30))
    y = rng.normal(size=60)[site] + 0.5 * rng.normal(size=300)
    return parts, {"y": y, "site": site}, {"cluster": "site"}


DESIGNS = {
    "Normal response, 30 parts in 150 rows": amounts,
    "Two outcomes, reads of 100 taxa in 200 rows": reads,
    "Normal response, 30 parts in 60 clusters of 5": clusters,
}


def strongest(table: pd.DataFrame, parts: list[str]) -> cw.SBP:
    """The parts that rise most with the response, against those that fall most."""
    known = table["y"].notna().to_numpy()
    values = table[parts].to_numpy()[known]
    clr = cw.clr(np.where(values > 0, values, 0.5))
    scores = (table["y"][known] - table["y"].mean()).to_numpy() @ clr / clr.std(axis=0)
    ranked = np.array(parts)[np.argsort(scores)]
    return cw.SBP((list(ranked[-_ON_A_SIDE:]), list(ranked[:_ON_A_SIDE])))


def outcomes(design, runs: int) -> Iterator[list[bool]]:
    """One for each run whose two fits succeed."""
    for seed in range(runs):
        values, others, arguments = design(np.random.default_rng(seed))
        table = pd.DataFrame(values).add_prefix("x")
        parts = list(table)
        analysis = AnalysisState(RegressionKind())
        analysis.call_for_holdout(0.3)
        analysis.open(table.assign(**others), cw.Spec(**arguments))
        sbp = strongest(analysis.data, parts)
        analysis.update(sbp=sbp, response="y", explored=parts)
        try:
            confirmed = analysis.confirm()
        except cw.CodaError:
            continue
        yield [
            analysis.now.result.coefficients.p_value["y1"] < 0.05,
            confirmed.coefficients.p_value["y1"] < 0.05,
            confirmed.slopes["verdict"][0] == "Yes",
            confirmed.verdict("global").answer == "Yes",
        ]


if __name__ == "__main__":
    print(f"| Design | Fits | {' | '.join(COLUMNS)} |\n|---" + "|--:" * (len(COLUMNS) + 1) + "|")
    for name, design in DESIGNS.items():
        found = np.array([*outcomes(design, int(sys.argv[1]) if sys.argv[1:] else 500)])
        rates = (f"{100 * rate:.1f}" for rate in found.mean(axis=0))
        print(f"| {name} | {len(found):,} | {' | '.join(rates)} |", flush=True)
