"""The baseline: what a user would write today with ipywidgets, statsmodels and Altair."""

from typing import Any

import numpy as np


def coordinates(amounts: np.ndarray, basis: np.ndarray) -> np.ndarray:
    """The balances, and then the geometric total."""
    logs = np.log(amounts)
    return np.column_stack([logs @ basis, logs.sum(axis=1) / np.sqrt(logs.shape[1])])


def nested_columns(design: np.ndarray) -> dict[str, np.ndarray]:
    return {"full": design, "shares": design[:, :-1], "size": design[:, -1:], "null": design[:, :0]}


def _pivots(order: np.ndarray) -> np.ndarray:
    basis = np.zeros((len(order), len(order) - 1))
    for step, part in enumerate(order[:-1]):
        rest = len(order) - step - 1
        basis[part, step] = np.sqrt(rest / (rest + 1))
        basis[order[step + 1 :], step] = -1 / np.sqrt(rest * (rest + 1))
    return basis


def _fit(y: np.ndarray, columns: np.ndarray, family: str) -> Any:
    if family == "gaussian":
        import statsmodels.api as sm

        return sm.OLS(y, np.column_stack([columns, np.ones(len(y))])).fit()
    from statsmodels.miscmodels.ordinal_model import OrderedModel

    model = OrderedModel(y, columns if columns.shape[1] else None, distr="logit")
    return model.fit(method="bfgs", maxiter=1000, disp=False)


def _tables(models: dict[str, Any], terms: list[str]) -> tuple[Any, Any, Any]:
    import pandas as pd
    from scipy import stats

    full, count = models["full"], len(terms)
    estimate, error = full.params[:count], full.bse[:count]
    wide = np.sqrt(stats.chi2.ppf(0.95, count - 1)) * error
    coefficients = pd.DataFrame({"name": terms, "estimate": estimate, "p": full.pvalues[:count]})
    coefficients[["low", "high"]] = full.conf_int()[:count]
    coefficients["lowest"], coefficients["highest"] = estimate - wide, estimate + wide
    tests = pd.DataFrame({"name": ["null", "shares", "size"], "df": [count, 1, count - 1]})
    tests["statistic"] = [2 * (full.llf - models[name].llf) for name in tests.name]
    tests["p"] = stats.chi2.sf(tests.statistic, tests.df)
    tests["evidence"] = -np.log10(tests.p.clip(1e-4))
    fits = [(name, 1 - m.llf / models["null"].llf, m.aic, m.bic) for name, m in models.items()]
    return coefficients, tests, pd.DataFrame(fits, columns=["name", "r2", "aic", "bic"])


def _charts(coefficients: Any, tests: Any, fits: Any) -> Any:
    """The explorer's first three charts: their intervals, bars and numbers, linked by pointing."""
    import altair as alt

    pointed = alt.selection_point(fields=["name"], on="pointerover", empty=False)

    def rows(table: Any, width: int, **numbers: str) -> tuple[Any, Any]:
        base = alt.Chart(table, width=width).encode(y=alt.Y("name:N", title=None))
        lit = alt.when(pointed).then(alt.value(0.15)).otherwise(alt.value(0))
        bands = base.mark_rect().encode(opacity=lit, tooltip=list(table)).add_params(pointed)
        texts = [
            base.mark_text().encode(x=alt.value(width + 50 * place), text=alt.Text(name, format=f))
            for place, (name, f) in enumerate(numbers.items(), 1)
        ]
        return base, alt.layer(bands, *texts)

    base, forest = rows(coefficients, 400, estimate=".3f", p=".3f")
    coloured = base.encode(color=alt.Color("name:N", legend=None))
    forest += alt.Chart().mark_rule().encode(x=alt.datum(0))
    forest += coloured.mark_rule().encode(x="lowest:Q", x2="highest:Q")
    forest += coloured.mark_rule(strokeWidth=5).encode(x="low:Q", x2="high:Q")
    forest += coloured.mark_circle(size=80).encode(x="estimate:Q")
    base, answers = rows(tests, 100, statistic=".1f", p=".3f")
    answers += base.mark_bar(size=3).encode(x="evidence:Q")
    base, measures = rows(fits, 100, r2=".1%", aic=".1f", bic=".1f")
    measures += base.mark_bar(size=10).encode(x="r2:Q")
    return forest & (answers | measures)


def explore(table: Any, parts: list[str], response: str, family: str) -> Any:
    """A button that changes the partition, over the charts of the refitted models."""
    import altair as alt
    import ipywidgets

    order = np.arange(len(parts))

    def charts() -> Any:
        design = coordinates(table[parts].to_numpy(), _pivots(order))
        y = table[response].to_numpy()
        models = {name: _fit(y, each, family) for name, each in nested_columns(design).items()}
        return _charts(*_tables(models, [*(f"y{step}" for step in range(1, len(parts))), "t"]))

    def change(_: object) -> None:
        order[:] = np.roll(order, 1)
        view.chart = charts()

    alt.JupyterChart.enable_offline()
    view = alt.JupyterChart(charts(), embed_options={"renderer": "svg"})
    button = ipywidgets.Button(description="Next partition")
    button.on_click(change)
    return ipywidgets.VBox([button, view])


def round_trip() -> Any:
    """The least that any widget can do: ask the kernel, and show its answer."""
    import anywidget
    import traitlets

    class Counter(anywidget.AnyWidget):
        _esm = """export default { render({ model, el }) {
            el.innerHTML = '<button>Next partition</button><svg class="marks"><text y="20">0';
            el.firstChild.onpointerup = () => model.send({});
            model.on("change:count", () => el.querySelector("text").append(model.get("count")));
        } }"""
        count = traitlets.Int().tag(sync=True)

    counter = Counter()
    counter.on_msg(lambda *_: counter.set_trait("count", counter.count + 1))
    return counter
