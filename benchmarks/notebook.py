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


def _charts(models: dict[str, Any], terms: list[str]) -> Any:
    import altair as alt
    import pandas as pd
    from scipy import stats

    full, count = models["full"], len(terms)
    low, high = full.conf_int()[:count].T
    estimates = {"term": terms, "estimate": full.params[:count], "low": low, "high": high}
    base = alt.Chart(pd.DataFrame(estimates)).encode(y="term:N")
    coefficients = (
        base.mark_rule().encode(x="low:Q", x2="high:Q")
        + base.mark_point().encode(x="estimate:Q")
        + base.mark_text().encode(x=alt.value(340), text=alt.Text("estimate:Q", format=".3f"))
    )
    dropped = {"null": count, "shares": 1, "size": count - 1}
    p = [stats.chi2.sf(2 * (full.llf - models[name].llf), df) for name, df in dropped.items()]
    tests = pd.DataFrame({"against": list(dropped), "evidence": -np.log10(np.maximum(p, 1e-4))})
    fits = pd.DataFrame({"model": list(models), "aic": [each.aic for each in models.values()]})
    return coefficients & (
        alt.Chart(tests).mark_bar().encode(x="evidence:Q", y="against:N")
        | alt.Chart(fits).mark_bar().encode(x="aic:Q", y="model:N")
    )


def explore(table: Any, parts: list[str], response: str, family: str) -> Any:
    """A button that changes the partition, over the charts of the refitted models."""
    import altair as alt
    import ipywidgets

    order = np.arange(len(parts))

    def charts() -> Any:
        design = coordinates(table[parts].to_numpy(), _pivots(order))
        y = table[response].to_numpy()
        models = {name: _fit(y, each, family) for name, each in nested_columns(design).items()}
        return _charts(models, [*(f"y{step}" for step in range(1, len(parts))), "t"])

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
