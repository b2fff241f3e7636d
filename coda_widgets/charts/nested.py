"""The nested tests as questions, and the fit of the models that they compare."""

import math
from typing import Any

from ..design.products import Factor
from ..design.terms import Size, named
from ..inference.verdicts import UNCLEAR, YES
from ..interpret.evidence import evidence_text, statistic_text
from ..interpret.questions import in_reading_order, model_label, question
from ..models.doubts import Verdict
from ..models.regression import Regression
from ..page import theme
from ..text import formatted, p_phrase, p_value, shortened, uncapitalised
from .plot import Plot, template
from .rows import at, backdrop, heading, row_chart, text

_SHORT_LABELS = {
    "full": "Full",
    "composition_only": "Shares only",
    "total_only": "Size only",
    "unmoderated": "Same slopes",
    "straight": "No curve",
    "null": "Null",
    "classical": "Log parts",
}
_SMALLEST_P = 1e-4
_LEAST_FULL_BAR = 0.1  # or the best of several models that explain nothing would look good


@template
def _tests() -> Any:
    import altair as alt

    scale = alt.Scale(domain=[0, -math.log10(_SMALLEST_P)], range=[6, alt.ExprRef("width - 6")])
    colour = alt.ExprRef(
        f"datum.clear ? '{theme.ACCENT}' : datum.unclear ? '{theme.CONTRAST}' : '{theme.MUTED}'"
    )
    bars = row_chart()
    line = {"strokeWidth": 3, "strokeCap": "round", "yOffset": 17}
    return alt.layer(
        backdrop(),
        text("question", 6, dy=-11, fontWeight=600, limit=alt.ExprRef("width - datum.room")),
        text("answer", "width - 6", dy=-11, align="right", fontWeight=600, color=colour),
        text("statistic", 6, dy=5, fontSize=11, color=theme.MUTED),
        text("p_text", "width - 6", dy=5, fontSize=11, align="right", color=theme.MUTED),
        bars.mark_rule(color=theme.GRID, y2Offset=17, **line).encode(x=at(6), x2=at("width - 6")),
        bars.mark_rule(color=colour, y2Offset=17, **line).encode(
            alt.X("evidence:Q", scale=scale, axis=None), x2=at(6)
        ),
        bars.mark_tick(color=theme.INK, size=8, thickness=1, yOffset=17, orient="vertical").encode(
            alt.X("threshold:Q", axis=None)
        ),
    ).properties(height=alt.Step(48))


def nested_tests_plot(result: Regression) -> Plot:
    """Each test's answer, with a bar that grows as p falls and a tick at the significance level."""
    alpha = 1 - result.spec.confidence
    main, against = result.nested.main_name, result.nested.hierarchy.against
    tests = {name: result.nested.tests[name] for name in in_reading_order(result)}
    verdicts = [result.verdict(name) for name in tests]
    answers = [verdict.answer for verdict in verdicts]
    p = [test["p_value"] for test in tests.values()]
    rows = {
        "position": range(len(tests)),
        "key": [f"test:{name}" for name in tests],
        "links": [[f"model:{against[name]}", *_tested_terms(result, name)] for name in tests],
        "question": [_short_question(result, name) for name in tests],
        "answer": answers,
        "room": [24 + 7 * len(answer) for answer in answers],
        "clear": [answer == YES for answer in answers],
        "unclear": [answer == UNCLEAR for answer in answers],
        "statistic": [statistic_text(test) for test in tests.values()],
        "p_text": [_p_text(*each) for each in zip(tests.values(), verdicts, strict=True)],
        "evidence": [-math.log10(max(each, _SMALLEST_P)) for each in p],
        "threshold": [-math.log10(max(alpha, _SMALLEST_P))] * len(p),
        "tip": [
            f"{model_label(result, main)} model against: "
            f"{uncapitalised(model_label(result, against[name]))}.\n"
            f"{evidence_text(test, result.nested.errors.calibrated)}.\n"
            f"The bar grows as p falls; the tick is p = {alpha:.3g}.\n"
            f"{verdict.doubt or 'A large p does not show that there is no effect.'}"
            for (name, test), verdict in zip(tests.items(), verdicts, strict=True)
        ],
    }
    columns = {"question": "Question", "answer": "Answer", "statistic": "Test", "p_text": "p"}
    return Plot(_tests(), rows, "Tests", columns)


def _tested_terms(result: Regression, test: str) -> list[str]:
    """The keys of the rows that light up with a test. "balance" stands for a lone composition's."""
    keys = []
    for name, factor in result.design.factors.items():
        if test in ("global", name) and isinstance(factor, Size):
            keys.append(named(factor.composition, "t"))
        elif test in ("global", name) and not factor.composition:
            keys.append("balance")
    return list(dict.fromkeys(keys))


def _whose(factor: Factor, room: int) -> str:
    return f"{shortened(factor.composition, room)} {factor.scope}".strip()


def _short_question(result: Regression, test: str) -> str:
    """The composition comes first, so that a narrow chart does not cut it off."""
    factor = result.design.factors.get(test)
    if factor is None or not (whose := _whose(factor, 12)):
        return question(result, test)
    asked = "does size" if isinstance(factor, Size) else "do shares"
    return f"{whose if factor.composition else whose.capitalize()}: {asked} matter?"


def _short_label(result: Regression, model: str) -> str:
    if model in _SHORT_LABELS:
        return _SHORT_LABELS[model]
    factor = result.design.factors[model.removeprefix("without ")]
    return f"No {_whose(factor, 10)} {'size' if isinstance(factor, Size) else 'shares'}"


def _p_text(test: dict[str, Any], verdict: Verdict) -> str:
    is_doubted = verdict.doubt and verdict.doubt.of_variance
    second = f", robust {p_value(test['p_robust'])}" if is_doubted else ""
    return p_phrase(test["p_value"]) + second


@template
def _fit() -> Any:
    import altair as alt

    r2_end, aic_end, bic_end = "width - 2 * column - 6", "width - column - 6", "width - 6"
    span: list[Any] = [alt.ExprRef("labels"), alt.ExprRef(f"max(labels, {r2_end} - 54)")]
    scale = alt.Scale(range=span, domain=[0, alt.ExprRef("longest")], nice=False)
    bars = row_chart().mark_rule(
        strokeWidth=10, color=alt.ExprRef(f"datum.main ? '{theme.ACCENT}' : '{theme.FAINT}'")
    )
    weight = alt.ExprRef("datum.main ? 600 : 400")
    return alt.layer(
        backdrop(),
        text("label", 6, fontWeight=weight),
        bars.encode(alt.X("bar:Q", scale=scale, axis=None), x2=at("labels")),
        text("r2_text", r2_end, align="right", fontWeight=weight),
        text("aic_text", aic_end, align="right", color=theme.MUTED, fontSize=11),
        text("bic_text", bic_end, align="right", color=theme.MUTED, fontSize=11),
        heading("", r2_end).encode(text={"value": {"expr": "r2_heading"}}),
        heading("AIC", aic_end),
        heading("BIC", bic_end),
    ).properties(height=alt.Step(28))


def criterion_text(value: float) -> str:
    """An AIC or BIC. Only differences matter, so all are written to the same decimal."""
    return formatted(value, ",.1f")


def _likelihood_words(loglik: float) -> str:
    if math.isnan(loglik):
        return "."
    return f", log-likelihood {criterion_text(loglik)}.\nLower AIC and BIC are better."


def model_fit_plot(result: Regression) -> Plot:
    """Adjusted R², AIC and BIC of the nested models."""
    nested, against = result.nested, result.nested.hierarchy.against
    # Under any total but the sum, the classical model is the full one.
    shown = [nested.main_name, *map(against.__getitem__, [*against][1:]), "null"]
    if "classical" in nested.comparison and result.total.kind == "sum":
        shown.append("classical")
    models = {name: nested.comparison[name] for name in shown}
    r2 = [model["adj_r2"] for model in models.values()]
    r2_heading = f"adj. {nested.r2_name}"
    rows: dict[str, Any] = {
        "position": range(len(models)),
        "key": [f"model:{name}" for name in models],
        "links": [
            [f"test:{test}" for test in against if name in (against[test], nested.main_name)]
            for name in models
        ],
        "label": [_short_label(result, name) for name in models],
        "main": [name == nested.main_name for name in models],
        "adj_r2": r2,
        "bar": [max(each, 0.0) for each in r2],
        "r2_text": [formatted(each, "z.1%") for each in r2],
        "aic_text": [criterion_text(model["aic"]) for model in models.values()],
        "bic_text": [criterion_text(model["bic"]) for model in models.values()],
        "tip": [
            f"{model_label(result, name)} model: {model['n_params']} parameters"
            + _likelihood_words(model["loglik"])
            for name, model in models.items()
        ],
    }
    columns = {"label": "Model", "adj_r2": r2_heading, "aic_text": "AIC", "bic_text": "BIC"}
    column_width = 12 + 6.5 * max(map(len, rows["aic_text"] + rows["bic_text"] + ["AIC"]))
    params: dict[str, Any] = {"r2_heading": r2_heading, "column": column_width}
    params["labels"] = max(90, 14 + 6.8 * max(map(len, rows["label"])))
    params["longest"] = max(*rows["bar"], _LEAST_FULL_BAR)
    return Plot(_fit(), rows, "Fit of the nested models", columns, params)
