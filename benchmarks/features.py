"""Every other call and gesture, on the kernel's side, on a small, a long and a wide table."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import coda_widgets as cw
from coda_widgets.geometry.edits import flip
from coda_widgets.sklearn import Balances, LogContrastClassifier
from coda_widgets.text import number
from tests.widgets.page import Page

from .fits import with_tests
from .measuring import Rows, once, seconds
from .tables import Case, simulated

_SIZES = ((300, 6), (500_000, 6), (3_000, 60))
_MOST_SPREADSHEET_CELLS = 400_000
Times = Iterator[tuple[str, float]]


def opened_views(app: cw.Explorer) -> Times:
    """Opens each view on a new fit, and leaves it open until the next is asked for."""
    for view in app.views:
        if not view.applies(app.drawn_result()):
            continue
        app.view = view.title  # its chart's template is built once for each kernel
        app.view = app.views[0].title
        app.data = app.data.copy(deep=False)
        yield view.title, once(partial(setattr, app, "view", view.title))


def edit(app: cw.Explorer) -> None:
    builder = app.builder
    builder.sbp = flip(builder.sbp, builder.sbp.balances[0].key)


def _views(case: Case) -> Times:
    app = cw.explore(*case[:3], family=case[3])
    for title, duration in opened_views(app):
        yield f"{title}: open", duration
        yield f"{title}: edit", seconds(partial(edit, app))
    app.view = "What if"
    page, steps = Page(app), iter(range(10**6))
    yield "What if: slider", seconds(lambda: page.choose(case[1][0], next(steps) % 9))
    app.view = app.views[0].title
    yield "a label", seconds(lambda: app.update(labels={case[1][0]: f"Part {next(steps)}"}))
    yield "a holdout", once(partial(app.update, holdout=0.3))
    yield "confirm", once(app.confirm)
    app.close()


def _library(case: Case, folder: Path) -> Times:
    table, parts, response, _ = case
    amounts, result = table[parts], cw.fit(*case[:3], family=case[3])
    calls: dict[str, Callable[[], object]] = {
        f"suggest: {method}": partial(cw.SBP.principal, amounts, method)
        for method in ("constrained", "ward")
    }
    calls["suggest: guided"] = partial(cw.SBP.guided, amounts, table[response])
    calls["predict"] = partial(result.predict, table)
    censored = amounts.mask(
        (amounts < amounts.quantile(0.05)) & (np.arange(len(parts)) % 2 == 0), 0
    )
    counts = (amounts * 20).round().assign(**{parts[1]: (amounts[parts[1]] * 20).round() + 1})
    for method in ("multiplicative", "censored", "lrem", "gbm", "czm"):
        holed = counts if method in ("gbm", "czm") else censored
        calls[f"zeros: {method}"] = partial(cw.replace_zeros, holed, parts, method)
    writers = {"csv": table.round(4).to_csv, "parquet": table.to_parquet}
    if table.size <= _MOST_SPREADSHEET_CELLS:
        writers["xlsx"] = table.to_excel
    for suffix, write in writers.items():
        write(path := folder / f"table.{suffix}", index=False)
        calls[f"read: {suffix}"] = partial(cw.read_table, path)
    half = len(parts) // 2
    for model in ("scalar", "matrix"):
        both = partial(cw.fit_compositions, table, parts[:half], {"u": parts[half:]}, model=model)
        calls[f"compositions: {model}, with Q²"] = lambda both=both: both().q2
    calls["fit and report"] = lambda: cw.fit(*case[:3], family=case[3]).to_html()
    calls["report as Word"] = partial(result.export, folder / "report.docx")
    calls["Table 1"] = lambda: cw.describe(table, parts, by=response).table
    calls["substitutions"] = result.substitutions
    calls["optimum"] = lambda: cw.fit(*case[:3], family=case[3]).optimum().ranges
    calls["side by side"] = partial(cw.side_by_side, {"a": result, "b": result.refit(total="sum")})
    calls["group_parts"] = partial(cw.group_parts, counts, parts=parts, prevalence=0.9)
    calls["scikit-learn: Balances"] = partial(Balances().fit_transform, amounts)
    lasso = LogContrastClassifier(alpha=0.01)
    calls["scikit-learn: lasso"] = partial(lasso.fit, amounts, table[response])
    calls["tables as Excel"] = partial(result.export, folder / "tables.xlsx")
    calls["R script and its data"] = partial(result.export, folder / "analysis.R")
    return ((name, seconds(call)) for name, call in calls.items())


def rows() -> Rows:
    cases = [simulated(*size, "logit", seed=1) for size in _SIZES]
    fits = [seconds(partial(with_tests, case)) for case in cases]
    with TemporaryDirectory() as folder:
        columns = [dict([*_views(case), *_library(case, Path(folder))]) for case in cases]
    yield ["logit", *("{:,} × {}".format(*size) for size in _SIZES)]
    yield ["a cold fit, in ms", *(number(1000 * fit, 2) for fit in fits)]
    for name in columns[0]:
        pairs = zip(columns, fits, strict=True)
        yield [name, *(number(each[name] / fit, 2) if name in each else "" for each, fit in pairs)]
