"""How often a compositional response gets a false "Yes" with few clusters or uneven weights.

Run: python -m benchmarks.rates.compositions [draws]
"""

import sys

import numpy as np
import pandas as pd

import coda_widgets as cw
from coda_widgets.interpret.compositions.answers import judge_cells

_UNEQUAL = [40, 20, 10, 8, 6, 5, 4, 3, 3, 3]
_CLUSTERS, _WEIGHTS = {"cluster": "group"}, {"weights": "weight"}
# The clusters' sizes, the parts on each side, the spread of the log weights, and the arguments.
DESIGNS = {
    "6 equal clusters": ([15] * 6, 3, 0, _CLUSTERS),
    "10 unequal clusters": (_UNEQUAL, 3, 0, _CLUSTERS),
    "10 unequal clusters, 6 parts": (_UNEQUAL, 6, 0, _CLUSTERS),
    "10 unequal clusters, uneven weights": (_UNEQUAL, 3, 1, _CLUSTERS | _WEIGHTS),
    "30 clusters of 2 to 12 rows": ([2, 4, 6, 8, 12] * 6, 3, 0, _CLUSTERS),
    "60 rows, uneven weights": ([1] * 60, 3, 1, _WEIGHTS),
}


def null_panel(rng, sizes, parts=3, weight_spread=0.0):
    """The predictor has no effect. Half the variance is the cluster's; parts differ in noise."""
    group = np.repeat(np.arange(len(sizes)), sizes)
    logs = rng.normal(size=(len(sizes), 2 * parts))[group] + rng.normal(
        size=(len(group), 2 * parts)
    )
    logs[:, :parts] *= np.linspace(0.3, 1, parts)
    response, predictor = ([f"{side}{i}" for i in range(parts)] for side in "vu")
    data = pd.DataFrame(np.exp(0.3 * logs), columns=[*response, *predictor])
    data["group"], data["weight"] = group, rng.lognormal(0, weight_spread, len(group))
    return data, response, {"u": predictor}


def rates(design, draws):
    """The percentage of draws with a "Yes" on each model's test, and on any slope."""
    sizes, parts, weight_spread, arguments = design
    rng, found = np.random.default_rng(0), []
    for _ in range(draws):
        scalar = cw.fit_compositions(*null_panel(rng, sizes, parts, weight_spread), **arguments)
        matrix = scalar.refit(model="matrix")
        fits = (
            scalar,
            matrix,
            scalar.refit(inference="textbook"),
            matrix.refit(inference="textbook"),
        )
        answers = [each.answers()["answer"]["u"] == "Yes" for each in fits]
        found.append([*answers, "Yes" in judge_cells(matrix, matrix.grid)[1:]])
    columns = ["scalar", "matrix", "textbook scalar", "textbook matrix", "any slope"]
    return 100 * pd.DataFrame(found, columns=columns).mean()


if __name__ == "__main__":
    draws = int(sys.argv[1]) if sys.argv[1:] else 1000
    table = pd.DataFrame({name: rates(design, draws) for name, design in DESIGNS.items()})
    print(table.T.round(1).to_string())
