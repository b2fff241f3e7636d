"""Simulated tables, and the analyses whose exports are checked."""

from functools import cache

import numpy as np
import pandas as pd

import coda_widgets as cw
from tests.models.simulated import heavy_tailed_counts

PARTS = ["a", "b", "c", "d"]
SBP = cw.SBP((("c", "a"), ("b", "d")))
RESPONSES = {
    "gaussian": {"response": "score"},
    "logit": {"response": "sold", "event": "no"},
    "probit": {"response": "sold"},
    "poisson": {"response": "faults", "exposure": "hours"},
    "negbin": {"response": "faults", "exposure": "hours"},
    "gamma": {"response": "cost", "exposure": "hours"},
    "ordered_logit": {"response": "grade", "levels": ["low", "mid", "high"]},
    "ordered_probit": {"response": "stars"},
}
TOTALS = {"geometric": "geometric", "sum": "sum", "subset": ["a", "d"], "none": None}
DESIGNS = {
    "HC0": {"cov_type": "HC0"},
    "HC1": {"cov_type": "HC1"},
    "HC3": {"cov_type": "HC3"},
    "cluster": {"cluster": "site"},
    "survey": {"weights": "weight"},
    "strata": {"weights": "weight", "cluster": "unit", "strata": "zone", "subpopulation": "flag"},
    "frequencies": {"frequencies": "count"},
    "all": {"cluster": "site", "weights": "weight", "frequencies": "count"},
}
AWKWARD = {
    "a": "=1+1",
    "b": "<b>x</b></script>",
    "c": "a\"b, \\n'`",
    "d": "50%_x & {größe} #1|$2$",
    "score": "coding: 1\nimport os",
    "income": "t",
    "region": "@y [1]",
    "site": " if ",
}


@cache
def table(rows=140):
    rng = np.random.default_rng(7)
    logs = rng.normal([3, 2, 1, 2], 0.5, (rows, 4)) + rng.normal(0, 0.3, (rows, 1))
    eta = (logs - logs.mean(axis=0)) @ [0.8, -0.5, 0.3, 0.1]
    data = pd.DataFrame(np.exp(logs), columns=PARTS)
    latent, hours = eta + rng.logistic(size=rows), rng.uniform(1, 4, rows)
    data = data.assign(
        score=eta + rng.normal(size=rows),
        sold=np.where(latent > 0, "yes", "no"),
        faults=rng.poisson(hours * np.exp(eta) * rng.gamma(2, 1, rows)),
        steady=rng.binomial(6, 1 / (1 + np.exp(-eta))),
        tries=rng.integers(6, 9, rows),
        cost=hours * np.exp(eta) * rng.gamma(3, 1, rows),
        grade=np.array(["low", "mid", "high"])[np.digitize(latent, [-0.7, 0.7])],
        stars=np.digitize(latent, [-1, 0, 1]) * 5,
        hours=hours,
        income=rng.normal(5e4, 1e4, rows),
        region=rng.choice(["north", "NA", "south"], rows),
        code=rng.choice([2, 10, 7], rows),
        flag=rng.random(rows) < 0.4,
        site=[f"site {i % 23}" for i in range(rows)],
        weight=rng.uniform(20, 90, rows),
        count=rng.integers(0, 4, rows),
        zone=[f"zone {i % 4}" for i in range(rows)],
        unit=np.arange(rows) % 7,
    )
    data.loc[[3, 40], "income"] = np.nan
    data.loc[5, "b"] = np.nan
    data.loc[9, "region"] = None
    data.loc[11, "region"] = " North "
    data[["e", "f", "g", "h"]] = np.exp(0.6 * logs + rng.normal(0, 0.4, (rows, 4)))
    return data.set_axis(np.arange(rows)[::-1] // 2)  # labels that repeat, and are no positions


def with_zeros(kind):
    data = table().copy()
    if kind == "counts":
        data[PARTS] = (data[PARTS] / 4).round()
        return data
    low = data[["b", "c"]] < data[["b", "c"]].quantile(0.15)
    data[["b", "c"]] = data[["b", "c"]].mask(low, 0)
    if kind == "closed":
        data[PARTS] = data[PARTS].div(data[PARTS].sum(axis=1), axis=0) * 100
    if kind == "cells":
        limits = np.where(np.arange(len(data)) % 2, "<1.4", "<1.1")
        data["c"] = np.where(data["c"] == 0, limits, data["c"].astype(str))
    return data


def fit(data=None, **arguments):
    usual = {"sbp": SBP, "response": "score", "covariates": ["income", "region"]}
    return cw.fit(table() if data is None else data, **usual | arguments)


def fit_compositions(data=None, **arguments):
    usual = {"response": PARTS, "predictors": {"other": ["e", "f", "g", "h"]}}
    return cw.fit_compositions(table() if data is None else data, **usual | arguments)


def awkward_table():
    data = with_zeros("open")
    data["region"] = data["region"].replace({"south": "=2+2", "NA": "-"})
    return data.rename(columns=AWKWARD)


def awkward():
    a, b, c, d = (AWKWARD[part] for part in PARTS)
    return cw.fit(
        awkward_table(),
        sbp=cw.SBP(((a, b), (c, d))).rename({"y1": '"""<i>\nquit()'}),
        response=AWKWARD["score"],
        covariates=[AWKWARD["income"], AWKWARD["region"]],
        cluster=AWKWARD["site"],
        total=[a, c],
        zeros="multiplicative",
    )


def awkward_compositions(model):
    covariates = [AWKWARD["region"]] * (model == "matrix")
    return fit_compositions(
        awkward_table(),
        response=[AWKWARD[part] for part in PARTS],
        predictors={'=<u>"_%': ["e", "f", "g", "h"]},
        model=model,
        covariates=covariates,
        zeros="multiplicative",
    )


def _total_row():
    data = table()[[*PARTS, "score", "site"]].dropna().reset_index(drop=True)
    data.loc[len(data)] = [*data[[*PARTS, "score"]].sum(), "Total"]
    return fit(data, covariates=[])


def _skewed():
    """Scoring steps, as glm takes them, diverge on this."""
    data = table().head(30)
    return fit(data.assign(cost=data["cost"] ** 7), response="cost", family="gamma")


def _case(make=fit, zeros_in=None, **arguments):
    return lambda: make(zeros_in and with_zeros(zeros_in), **arguments)


REGRESSIONS = {
    f"{family}-{name}": _case(family=family, **response, **choice)
    for family, response in RESPONSES.items()
    for name, choice in ({k: {"total": v} for k, v in TOTALS.items()} | DESIGNS).items()
}
REGRESSIONS |= {
    f"trials-{family}-{name}": _case(family=family, response="steady", trials="tries", **design)
    for family in ("logit", "probit")
    for name, design in {"model": {}, "HC3": DESIGNS["HC3"], "all": DESIGNS["all"]}.items()
}
REGRESSIONS |= {
    f"{method}-{kind}": _case(zeros_in=kind, zeros=method)
    for method in ("multiplicative", "lrem", "censored", "drop")
    for kind in ("open", "closed", "cells")
}
_MERGED = {"sbp": None, "parts": PARTS, "merge": {"e": ["b", "c"]}}
REGRESSIONS |= {
    "gbm": _case(zeros_in="counts", zeros="gbm"),
    "czm": _case(zeros_in="counts", zeros="czm", frequencies="count"),
    "limits": _case(zeros_in="open", zeros="multiplicative", detection_limits={"b": 2.5}),
    "size": _case(zeros_in="closed", zeros="multiplicative", size="hours"),
    "merge": _case(zeros_in="cells", zeros="lrem", **_MERGED),
    "merge-drop": _case(zeros_in="open", zeros="drop", **_MERGED),
    "exclude": _case(exclude=[0, 3, 77], confidence=0.9, references={"region": "south"}),
    "codes": _case(covariates=["code", "flag"], categorical=["code"], references={"code": 10}),
    "flag": _case(response="flag", covariates=[]),
    "two-parts": _case(sbp=("a", "c"), total=["a"], covariates=[]),
    "two-levels": _case(response="flag", family="ordered_logit", covariates=[]),
    "strata-alone": _case(strata="zone", frequencies="count", subpopulation={"code": 10}),
    "strata-excluded": _case(strata="zone", cluster="unit", exclude=range(1, 140, 28)),
    "subpopulation": _case(subpopulation={"region": "NA"}, covariates=[]),
    "few-clusters": _case(cluster="code"),
    "not-overdispersed": _case(response="steady", family="negbin"),
    "not-overdispersed-survey": _case(response="steady", family="negbin", weights="weight"),
    "two-peaks": lambda: cw.fit(heavy_tailed_counts(245), PARTS[:3], "y", family="negbin"),
    "skewed": _skewed,
    "total-row": _total_row,
    "awkward": awkward,
}
_SEVERAL = {"sbp": {"food": SBP}, "parts": {"food": PARTS, "drink": ["e", "f", "g"]}}
_THREE_PARTS = {"sbp": (("c", "a"), "b")}
TERMS = {
    "several": _SEVERAL | {"total": {"food": "sum", "drink": ["e"]}},
    "by-category": _THREE_PARTS | {"by": "region", "covariates": ["income"]},
    "by-number": _THREE_PARTS | {"by": "income", "total": "sum"},
    "curved": _THREE_PARTS | {"curved": True},
    "transforms": {"covariates": ["income", "h"], "transforms": {"income": "spline", "h": "log"}},
    "combined": {
        "sbp": None,
        "parts": {"food": ["a", "b"], "drink": ["e", "f"]},
        "total": {"food": "geometric", "drink": None},
        "by": "h",
        "curved": True,
        "covariates": ["income"],
        "transforms": {"income": "spline", "h": "log"},
    },
}


def _with_every_term():
    """Each kind of term with each family, while the kinds of errors take turns."""
    errors = list(({"model": {}} | DESIGNS).items())
    for row, (kind, terms) in enumerate(TERMS.items()):
        for column, (family, response) in enumerate(RESPONSES.items()):
            name, design = errors[(row + column) % len(errors)]
            yield f"{kind}-{family}-{name}", _case(family=family, **response, **terms, **design)


def _two_with_zeros(first, second):
    data = with_zeros("open")
    data["e"] = data["e"].mask(data["e"] < data["e"].quantile(0.1), 0)
    data[["f", "g"]] = data[["f", "g"]].round()
    if second == "czm":
        data["e"] = data["e"].round()
    return fit(data, **_SEVERAL, zeros={"food": first, "drink": second})


def _awkward_terms():
    a, b, c, d = (AWKWARD[part] for part in PARTS)
    return cw.fit(
        awkward_table().rename(columns={"h": "y1", "e": 'x"); q() #'}),
        parts={'=a"`\\ b': [a, b], "if": [c, d]},
        response=AWKWARD["score"],
        covariates=[AWKWARD["income"], "y1", 'x"); q() #'],
        transforms={'x"); q() #': "spline", "y1": "log"},
        by=AWKWARD["region"],
        curved=True,
        zeros="multiplicative",
    )


REGRESSIONS |= dict(_with_every_term())
REGRESSIONS |= {
    "lrem-and-censored": lambda: _two_with_zeros("lrem", "censored"),
    "censored-and-czm": lambda: _two_with_zeros("censored", "czm"),
    "multiplicative-and-drop": lambda: _two_with_zeros("multiplicative", "drop"),
    "by-flag": _case(by="flag", curved=True, **_THREE_PARTS),
    "by-codes": _case(by="code", categorical=["code"], references={"code": 10}),
    "awkward-terms": _awkward_terms,
}
_TWO = {"one": ["e", "f"], "two": ["g", "h"]}
COMPOSITIONS = {
    "scalar": _case(fit_compositions, exclude=[1]),
    "scalar-two": _case(fit_compositions, response=["a", "c"], predictors=_TWO),
    "scalar-zeros": _case(fit_compositions, "closed", zeros="censored"),
    "matrix": _case(fit_compositions, model="matrix", sbp=SBP),
    "matrix-two": _case(fit_compositions, model="matrix", response=["a", "c"], predictors=_TWO),
    "matrix-alone": _case(fit_compositions, model="matrix", predictors={}, covariates=["region"]),
    "matrix-all": _case(
        fit_compositions,
        "open",
        model="matrix",
        zeros="drop",
        predictors=_TWO,
        response_total="geometric",
        totals={"one": "sum", "two": ["g"]},
        covariates=["region", "income"],
    ),
    "scalar-cluster": _case(fit_compositions, cluster="site"),
    "scalar-survey": _case(fit_compositions, weights="count"),
    "matrix-cluster": _case(fit_compositions, model="matrix", cluster="site", response_total="sum"),
    "matrix-textbook": _case(
        fit_compositions, model="matrix", cluster="site", inference="textbook", covariates=["flag"]
    ),
    "matrix-survey": _case(
        fit_compositions, model="matrix", weights="weight", cluster="site", merge={"ab": ["a", "b"]}
    ),
    "scalar-awkward": lambda: awkward_compositions("scalar"),
    "matrix-awkward": lambda: awkward_compositions("matrix"),
}


@cache
def analysis(name):
    return (REGRESSIONS | COMPOSITIONS)[name]()
