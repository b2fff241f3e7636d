"""The tables of a regression."""

import math
from collections.abc import Iterable

import pandas as pd

from ...design.terms import in_scope, named, plain_key
from ...geometry.balance import Balance
from ...interpret.evidence import statistic_text
from ...interpret.layouts import FULL_ESTIMATES, FULL_TESTS, estimate_columns, nested_test_columns
from ...interpret.questions import model_label, question, subject
from ...models.advice import inference_notes
from ...models.model import Terms, as_table
from ...models.regression import Regression
from ...table import COUNT, Column, Layout, Table, by_field, decimals, laid_out
from ...text import capitalised, listing, of_composition, p_phrase
from ..common_tables import accounting_table, partition_table
from .ratios import with_ratios
from .scope_table import scope_table
from .wording import title

_LONGEST_SIDE = 120
_SCHEFFE = "Scheffé's p-value holds for a balance that was found by exploring."


def tables(result: Regression) -> list[Table]:
    """The coefficients, any groups' slopes, the tests, the models, the partition, the rows."""
    return [
        _coefficients(result),
        *([_groups(result)] if result.moderator else []),
        *([scope_table(result)] if result.spec.within else []),
        _tests(result),
        _models(result),
        partition_table(
            {named(name, ""): sbp for name, sbp in result.partitions.items()}, result.names
        ),
        accounting_table(result.accounting),
    ]


def _in_words(balance: Balance) -> str:
    """A printed table has room for more parts than a label has. The partition's table has all."""

    def side(parts: tuple[str, ...]) -> str:
        listed = listing(parts, quote=False)
        return listed if len(listed) <= _LONGEST_SIDE else listing(parts, most=1, quote=False)

    return balance.name or f"{side(balance.numerator)} over {side(balance.denominator)}"


def _names(result: Regression, terms: Terms) -> list[str]:
    balances = {
        each.key: each.shown(result.names)
        for sbp in result.partitions.values()
        for each in sbp.balances
    }

    def name(
        term: str, kind: str, key: str, label: str, composition: str | None, scope: str
    ) -> str:
        if kind == "balance":
            return f"Balance {in_scope(_in_words(balances[plain_key(key, scope)]), scope)} ({term})"
        if kind == "covariate" or (kind == "moderation" and result.spec.by in result.names.labels):
            return label
        if kind == "intercept" or (kind == "total" and not composition):
            return capitalised(label)
        return f"{label} ({term})"

    return list(
        map(name, *(terms[x] for x in ("term", "kind", "key", "label", "composition", "scope")))
    )


def _estimates(result: Regression, terms: Terms) -> pd.DataFrame:
    return as_table(terms, "term").assign(
        name=_names(result, terms), doubt=terms["doubt"], kind=terms["kind"]
    )


def _coefficients(result: Regression) -> Table:
    rows, thresholds = _estimates(result, result.terms), result.main.thresholds
    if result.main.fit.has_intercept:
        rows = pd.concat([rows.iloc[1:], rows.iloc[:1].assign(verdict="", doubt="")])
    elif thresholds is not None:
        names = [f"Threshold {name}" for name in thresholds.index]
        rows = pd.concat([rows, thresholds.assign(name=names, verdict="", doubt="")])

    caption, test = f"{title(result)}.", result.nested.tests["global"]
    if not math.isnan(test["p_value"]):
        name = statistic_text(test).partition(" = ")[0]
        caption += f" Global test: {name} = {test['statistic']:.3f}, {p_phrase(test['p_value'])}."
    notes = [*result.nested.response.notes, *_where_slopes_hold(result)]
    notes.append(f"Standard errors are {result.nested.errors.description}.")
    notes += [
        f"The total{of_composition(name)} is {total.shown(result.names).formula}."
        for name, total in result.totals.items()
        if total.kind != "none"
    ]
    if result.spec.exposure:
        notes.append(f"The offset is the log of '{result.spec.exposure}'.")
    if "spline" in result.spec.transforms.values():
        notes.append("A spline's coefficients are its heights at the knots, above the lowest.")
    notes += result.nested.family.other_parameters(result.nested.main)
    notes += [*inference_notes(result.nested), _SCHEFFE]
    if result.spec.explored:
        notes.append("These balances were, so their verdicts rest on it.")
    notes += _doubts(_briefly(result, rows), rows["doubt"])
    columns = [Column("Term", rows["name"].tolist()), *_numbers(result, rows)]
    return with_ratios(Table(caption, columns, notes, name="coefficients"), result, rows)


def _numbers(result: Regression, rows: pd.DataFrame) -> list[Column]:
    calibrated = result.nested.errors.calibrated
    return estimate_columns(dict(rows), result.spec.confidence, calibrated, FULL_ESTIMATES)


def _briefly(result: Regression, rows: pd.DataFrame) -> list[str]:
    """Each row's term; or its name, where a term may hold a column's own."""
    return list(rows["name"] if result.names.labels else rows.index)


def _doubts(names: Iterable[str], doubts: Iterable[str]) -> list[str]:
    """Why a row is "Unclear", which its p-values alone may not show."""
    return [f"Unclear for {name}: {why}." for name, why in zip(names, doubts, strict=True) if why]


def _where_slopes_hold(result: Regression) -> list[str]:
    notes = []
    if moderator := result.moderator:
        name = result.names(moderator.name)
        where = f"where {result.at(moderator.groups[0]).group_label}"
        notes.append(
            f"Slopes are those {where}; a product with {name} is what another level adds."
            if moderator.coding.levels
            else f"Slopes are those {where}, its mean; a product with it is what each unit adds."
        )
        notes.append(f"The effect of {name} itself is that at the centre of the data.")
    if result.spec.curved:
        notes.append("Squares and products are centred, so slopes hold at the centre of the data.")
    return notes


def _groups(result: Regression) -> Table:
    moderator = result.moderator
    assert moderator is not None
    levels, name = moderator.coding.levels, result.names(moderator.name)
    rows = pd.concat(
        _estimates(result, each.slopes).assign(group=moderator.text(group))
        for group in moderator.ordered_groups
        for each in result.at(group).each_reading()
    )
    where = (
        f"for each level of {name}"
        if levels
        else f"at the mean of {name}, and at a low and a high value"
    )
    centre = ", at the centre of the data" if result.spec.curved else ""
    names = [
        Column(result.names.titled(moderator.name), rows["group"].tolist()),
        Column("Term", rows["name"].tolist()),
    ]
    differ = "Whether slopes differ is for the moderation test to say, not for these p-values."
    columns = [*names, *_numbers(result, rows)]
    doubted = (f"{term} where {name} is {x}" for term, x in rows["group"].items())
    notes = [differ, _SCHEFFE, *_doubts(doubted, rows["doubt"])]
    table = Table(f"The slopes {where}{centre}.", columns, notes, name="groups")
    return with_ratios(table, result, rows)


def _tests(result: Regression) -> Table:
    tests, calibrated = result.nested.tests, result.nested.errors.calibrated
    questions = [question(result, name) for name in tests]
    verdicts = [result.verdict(name) for name in tests]
    answers = [verdict.answer for verdict in verdicts]
    numbers = nested_test_columns(tests.values(), answers, calibrated, FULL_TESTS)
    notes = _doubts(
        (subject(result, name) for name in tests),
        (x.doubt.finding if x.doubt else "" for x in verdicts),
    )
    columns = [Column("Question", questions), *numbers]
    return Table("Tests of the nested models.", columns, notes, name="tests")


def _models(result: Regression) -> Table:
    fits, r2 = result.nested.comparison, result.nested.r2_name
    layout: Layout = {
        "n_params": ("Parameters", COUNT),
        "loglik": ("Log-likelihood", decimals(2)),
        "aic": ("AIC", decimals(1)),
        "bic": ("BIC", decimals(1)),
        "r2": (capitalised(r2), decimals(3)),
        "adj_r2": ("Adjusted", decimals(3)),
    }
    names = Column("Model", [model_label(result, name) for name in fits])
    notes = []
    if covariates := result.spec.all_covariates:
        notes.append(f"Every model has {result.names.listing(covariates)}.")
    columns = [names, *laid_out(by_field(fits.values()), layout)]
    return Table("Fit of each model.", columns, notes, name="models")
