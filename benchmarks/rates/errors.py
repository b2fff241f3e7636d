"""The share of runs in which a verdict or an interval is wrong."""

import re
import zlib
from typing import Any

import numpy as np
import pandas as pd

import coda_widgets as cw

from .designs import Design
from .studies import OfCompositions, Rng, Study

_QUESTIONS = {"total": "Size", "composition": "Shares"}
_QUESTIONS |= dict.fromkeys(["global", "moderation", "curvature"], "Joint")
_BALANCE = re.compile(r"([a-z]+:)?y\d+")
COLUMNS = [
    "Joint",
    "Size",
    "Shares",
    "One balance",
    "Balance's interval",
    "Total's interval",
    "Scheffé",
]


def seeded(name: str) -> Rng:
    """A design's own stream, so that it gives the same rates alone as among the others."""
    return np.random.default_rng(zlib.crc32(name.encode()))


def error_rates(design: Design, runs: int) -> tuple[pd.Series, int]:
    """The rates that apply to a design, and the number of runs whose fit was not refused."""
    rng, found = seeded(design.name), []
    for _ in range(runs):
        study = design.draw(rng)
        try:
            result = study.fit()
        except cw.CodaError:
            continue
        judge = _of_compositions if isinstance(study, OfCompositions) else _of_regression
        found.append(judge(design, study, result))
    rates = pd.DataFrame(found).astype(float).fillna(0).mean()
    columns = [_QUESTIONS.get(name.split(":")[-1], name) for name in rates.index]
    return rates.groupby(columns).max(), len(found)


def _of_regression(design: Design, study: Study, result: Any) -> dict[str, float]:
    is_yes = {test: answer == "Yes" for test, answer in result.answers()["answer"].items()}
    if design.shares_matter and not design.scheffe:
        return {"Size": is_yes.get("total", False)}
    table = result.coefficients
    is_balance = np.array([bool(_BALANCE.fullmatch(term)) for term in table.index])
    if design.shares_matter:
        errors = {"Size": is_yes.get("total", False)}
    else:
        errors = dict(is_yes)
        errors["One balance"] = _share_claimed(result, table, is_balance)
    truth = np.zeros(len(table))
    if study.slopes is not None:
        truth[is_balance] = cw.ilr(pd.Series(np.exp(study.slopes), list(study.parts)), result.sbp)
    if design.ordinary and "t" in table.index:
        errors["Total's interval"] = _misses(table, "ci", truth)[table.index.get_loc("t")]
    return errors | _of_intervals(design, table, is_balance, truth)


def _share_claimed(result: Any, table: pd.DataFrame, is_balance: np.ndarray) -> float:
    if not (table["p_value"].to_numpy()[is_balance] < 0.05).any():
        return 0.0  # which saves wording the sentences
    verdicts = result.meaning()["verdict"].to_dict()
    return float(np.mean([verdicts[term] == "Yes" for term in table.index[is_balance]]))


def _of_compositions(design: Design, study: Study, result: Any) -> dict[str, float]:
    errors = {"Shares": result.answers().loc["composition", "answer"] == "Yes"}
    if not design.ordinary:
        return errors
    table = result.coefficients
    terms = table.index.get_level_values("term")
    is_tested = np.array([term.startswith("composition") for term in terms])
    return errors | _of_intervals(design, table, is_tested, np.zeros(len(table)))


def _of_intervals(
    design: Design, table: pd.DataFrame, is_balance: np.ndarray, truth: np.ndarray
) -> dict[str, float]:
    """Where balances have effects, the ordinary intervals of the largest count: they miss most."""
    errors = {}
    if design.ordinary:
        counted = is_balance & (np.abs(truth) >= np.abs(truth).max() / 2)
        errors["Balance's interval"] = _misses(table, "ci", truth)[counted].mean()
    if design.scheffe and "scheffe_low" in table:
        errors["Scheffé"] = _misses(table, "scheffe", truth)[is_balance].any()
    return errors


def _misses(table: pd.DataFrame, kind: str, truth: np.ndarray) -> np.ndarray:
    return (table[f"{kind}_low"].to_numpy() > truth) | (table[f"{kind}_high"].to_numpy() < truth)
