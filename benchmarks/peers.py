"""The same job in statsmodels, glum and R: coordinates, four nested models, standard errors."""

import json
import subprocess
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

import coda_widgets as cw

from .measuring import seconds
from .notebook import coordinates, nested_columns
from .tables import Case

Errors = np.ndarray  # the full model's standard errors
Fit = Callable[[np.ndarray, np.ndarray, bool], Errors | None]

# statsmodels' ordinal fit takes many minutes beyond this, and clm is far ahead of it already.
_MOST_CELLS_FOR_ORDERED_MODEL = 100_000


def python_peers(case: Case) -> Iterator[tuple[str, float]]:
    """The name and the time of each Python peer that has the family."""
    table, parts, response, family = case
    basis = cw.SBP.default(parts).contrasts(parts)

    def job(fit: Fit) -> None:
        design, y = coordinates(table[parts].to_numpy(), basis), table[response].to_numpy()
        for name, columns in nested_columns(design).items():
            fit(y, columns, name == "full")

    for name, fit in _fits(family, len(table) * len(parts)).items():
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            yield name, seconds(partial(job, fit))


def _fits(family: str, cells: int) -> dict[str, Fit]:
    import statsmodels.api as sm

    if family.startswith("ordered"):
        fit = partial(_ordered, family.removeprefix("ordered_"))
        return {"statsmodels": fit} if cells <= _MOST_CELLS_FOR_ORDERED_MODEL else {}
    families, links = sm.families, sm.families.links
    glm = {
        "logit": families.Binomial(),
        "probit": families.Binomial(links.Probit()),
        "poisson": families.Poisson(),
        "gamma": families.Gamma(links.Log()),
    }
    special = {"gaussian": sm.OLS, "logit": sm.Logit, "probit": sm.Probit, "poisson": sm.Poisson}
    special["negbin"] = sm.NegativeBinomial  # the GLM family and glum do not estimate θ
    glum = {"gaussian": "normal", "logit": "binomial", "poisson": "poisson", "gamma": "gamma"}
    fits: dict[str, Fit] = {}
    if family in glm:
        fits["statsmodels GLM"] = partial(_statsmodels, partial(sm.GLM, family=glm[family]), {})
    if family in special:
        options = {} if family == "gaussian" else {"disp": False, "maxiter": 200}
        name = f"statsmodels {special[family].__name__}"
        fits[name] = partial(_statsmodels, special[family], options)
    if family in glum:
        fits["glum"] = partial(_glum, glum[family])
    return fits


def _statsmodels(model: Any, options: Any, y: Any, columns: Any, errors: bool) -> Errors | None:
    fitted = model(y, np.column_stack([np.ones(len(y)), columns])).fit(**options)
    _ = fitted.llf
    return fitted.bse if errors else None


def _ordered(link: str, y: Any, columns: Any, errors: bool) -> Errors | None:
    from statsmodels.miscmodels.ordinal_model import OrderedModel

    model = OrderedModel(y, columns if columns.shape[1] else None, distr=link)
    fitted = model.fit(method="bfgs", maxiter=1000, disp=False, skip_hessian=not errors)
    return fitted.bse if errors else None


def _glum(family: str, y: Any, columns: Any, errors: bool) -> Errors | None:
    from glum import GeneralizedLinearRegressor

    if not columns.shape[1]:
        return None  # glum needs a column; its null model is a mean
    model = GeneralizedLinearRegressor(family=family, alpha=0).fit(columns, y)
    model.family_instance.deviance(y.astype(float), model.predict(columns))
    return model.std_errors(columns, y, robust=False) if errors else None


def r_peer(case: Case) -> tuple[str, float]:
    """The function that R would use and its time, which leaves out starting R and reading."""
    table, parts, response, family = case
    with TemporaryDirectory() as folder:
        table[[response, *parts]].to_numpy(float).T.tofile(f"{folder}/table")
        cw.SBP.default(parts).contrasts(parts).T.tofile(f"{folder}/basis")
        script = Path(__file__).with_suffix(".R")
        command = ["Rscript", script, folder, family, str(len(table)), str(len(parts))]
        name, time = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    return f"R {name}", time
