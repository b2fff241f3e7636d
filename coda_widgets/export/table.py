"""A table for publication, before it is written in any format."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from ..data.accounting import Accounting
from ..geometry.balance import Balance
from ..geometry.sbp import SBP
from ..text import number, p_value


@dataclass(frozen=True)
class Style:
    """How a number is printed, and the spreadsheet format that comes closest."""

    text: Callable[[float], str]
    spreadsheet: str


def decimals(places: int) -> Style:
    """A fixed number of decimal places."""
    return Style(lambda x: f"{x:.{places}f}".replace("-", "−"), f"{0:.{places}f}")


# Three places, as journals print them, unless that would hide the digits or run on.
ESTIMATE = Style(
    lambda x: decimals(3).text(x) if 0.01 <= abs(x) < 1e5 else number(x),
    "[>=0.01]0.000;[<=-0.01]-0.000;0.00E+00",
)
P_VALUE = Style(p_value, '[<0.001]"< 0.001";0.000')
COUNT = decimals(0)


@dataclass(frozen=True)
class Column:
    """Text, or with a style, numbers. NaN is an empty cell."""

    header: str
    values: Sequence[Any]
    style: Style | None = None

    @property
    def texts(self) -> list[str]:
        if self.style is None:
            return list(map(str, self.values))
        return ["" if math.isnan(value) else self.style.text(value) for value in self.values]


@dataclass(frozen=True)
class Table:
    """`notes` go under the table. Columns of numbers without any value are left out."""

    name: str
    caption: str
    candidates: Sequence[Column]
    notes: Sequence[str] = ()

    @property
    def columns(self) -> list[Column]:
        return [each for each in self.candidates if not pd.isna(list(each.values)).all()]

    @property
    def rows(self) -> list[tuple[str, ...]]:
        """The cells as they are printed."""
        return list(zip(*(column.texts for column in self.columns), strict=True))


def numeric_columns(frame: pd.DataFrame, wanted: Mapping[str, tuple[str, Style]]) -> list[Column]:
    """Those of the wanted columns that the frame has, each with its header and style."""
    present = ((name, each) for name, each in wanted.items() if name in frame)
    return [Column(header, frame[name].tolist(), style) for name, (header, style) in present]


def estimate_columns(frame: pd.DataFrame, confidence: float) -> list[Column]:
    """The columns of Table 2 in Coenders et al. (2017), then the interval and Scheffé's p."""
    level = f"{100 * confidence:g}%"
    wanted = {
        "estimate": ("Estimate", ESTIMATE),
        "std_error": ("Std. error", ESTIMATE),
        "statistic": ("Estimate / Std. error", decimals(3)),
        "p_value": ("p-value", P_VALUE),
        "ci_low": (f"Lower {level}", ESTIMATE),
        "ci_high": (f"Upper {level}", ESTIMATE),
        "p_scheffe": ("Scheffé p-value", P_VALUE),
        "p_robust": ("Robust p-value", P_VALUE),
    }
    verdicts = [Column("Clear effect?", frame["verdict"].tolist())] if "verdict" in frame else []
    return [*numeric_columns(frame, wanted), *verdicts]


def statistic_columns(tests: pd.DataFrame) -> list[Column]:
    """The columns of a table of tests."""
    kinds = {"LR": "Likelihood-ratio χ²", "F": "F", "Pillai": "Pillai F"}
    names = []
    for kind, df_resid in zip(tests["kind"], tests["df_resid"], strict=True):
        statistic, comma, method = kind.partition(",")
        name = kinds.get(statistic) or f"Wald {'χ²' if math.isnan(df_resid) else 'F'}"
        names.append(name + comma + method)
    wanted = {
        "statistic": ("Statistic", decimals(3)),
        "df": ("d.f.", COUNT),
        "df_resid": ("Residual d.f.", COUNT),
        "p_value": ("p-value", P_VALUE),
        "p_robust": ("Robust p-value", P_VALUE),
        "p_shares": ("p-value, shares", P_VALUE),
        "p_total": ("p-value, total", P_VALUE),
    }
    answers = Column("Answer", tests["answer"].tolist())
    return [Column("Test", names), *numeric_columns(tests, wanted), answers]


def as_asked(frame: pd.DataFrame, inference: str) -> pd.DataFrame:
    """The textbook's tables have no second opinion."""
    return frame.drop(columns="p_robust") if inference == "textbook" else frame


def partition_table(partitions: Mapping[str, SBP]) -> Table:
    """The balances of some partitions, each with its prefix before y1, y2, …"""
    balances: list[Balance] = [each for sbp in partitions.values() for each in sbp.balances]
    names = [
        f"{prefix}{term}{f', {each.name}' if each.name else ''}{' †' * each.provisional}"
        for prefix, sbp in partitions.items()
        for term, each in zip(sbp.ids, sbp.balances, strict=True)
    ]
    automatic = any(each.provisional for each in balances)
    return Table(
        "partition",
        "The sequential binary partition. A balance is its scale times the log of the ratio of "
        "the two groups' geometric means.",
        [
            Column("Balance", names),
            Column("Numerator", [", ".join(each.numerator) for each in balances]),
            Column("Denominator", [", ".join(each.denominator) for each in balances]),
            Column("Scale", [each.scale for each in balances], decimals(3)),
        ],
        ["† Split automatically, to complete the partition."] * automatic,
    )


def accounting_table(accounting: Accounting) -> Table:
    """The rows used and left out, and the cells imputed."""
    lines: Iterable[tuple[str, int]] = [
        ("Rows in the table", accounting.total),
        *((f"Left out: {each.reason}", len(each.rows)) for each in accounting.omissions),
        ("Rows used", accounting.used),
        *(
            (f"Zeros imputed in '{part}' ({accounting.imputation})", count)
            for part, count in accounting.imputed.items()
        ),
        *[("Cells imputed", 0)] * (not accounting.imputed),
    ]
    words, counts = zip(*lines, strict=True)
    columns = [Column("Data", words), Column("Count", counts, Style("{:,}".format, "#,##0"))]
    return Table("accounting", "The rows and cells behind the results.", columns)
