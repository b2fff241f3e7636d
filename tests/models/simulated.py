"""Simulated tables with a response for any family that needs no other column."""

import numpy as np
import pandas as pd

from coda_widgets.estimators.families import FAMILIES
from tests.strategies import amounts

FAMILY_NAMES = [name for name, family in FAMILIES.items() if not family.needs]


def simulated(parts, family="gaussian", seed=0, rows=300):
    """The parts, a number `age`, a category `group`, and the response `w`."""
    rng = np.random.default_rng(seed)
    data = pd.DataFrame(amounts(seed, rows, len(parts)), columns=list(parts))
    signal = np.log(data.to_numpy()) @ rng.normal(size=len(parts))
    signal = 0.5 * (signal - signal.mean()) / signal.std()
    noisy = signal + rng.logistic(size=rows)
    response = {
        "gaussian": noisy,
        **dict.fromkeys(["logit", "probit"], (noisy > 0).astype(int)),
        **dict.fromkeys(["poisson", "negbin"], rng.poisson(rng.gamma(3, np.exp(signal)))),
        "fractional": np.clip(0.5 + noisy / 6, 0, 1),
        "gamma": rng.gamma(3, np.exp(signal)),
        **dict.fromkeys(["ordered_logit", "ordered_probit"], np.digitize(noisy, [-1, 0, 1.5])),
    }[family]
    return data.assign(
        age=rng.normal(40, 10, rows), group=rng.choice(["a", "b", "c"], rows), w=response
    )


def heavy_tailed_counts(seed):
    """Overdispersed counts `y`, of which a few are huge and have extreme parts a, b and c."""
    rng = np.random.default_rng(seed)
    rows = int(rng.choice([15, 30, 60]))
    logs, theta = rng.standard_t(3, (rows, 3)), rng.choice([0.5, 2, 10])
    mean = np.exp(np.clip(logs @ rng.normal(0, 0.6, 3), -5, 7) + 0.5)
    counts = rng.poisson(mean * rng.gamma(theta, 1 / theta, rows))
    return pd.DataFrame(np.exp(logs), columns=["a", "b", "c"]).assign(y=counts)
