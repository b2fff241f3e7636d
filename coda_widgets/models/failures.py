"""Why a model cannot be fitted, in the user's own column names."""

from dataclasses import dataclass, field

from ..arrays import Mask
from ..data.covariates import without_covariate
from ..data.limits import FEWEST_ROWS_TO_SELECT, TooWideError
from ..data.sample import Sample
from ..design.columns import CollinearError, Columns
from ..design.design import Design
from ..design.group_means import SCOPES, WITHIN
from ..design.terms import Balances, Size
from ..errors import CodaError, Remedy
from ..estimators.newton import MAX_ITERATIONS, NotConvergedError
from ..spec import AnalysisSpec, Spec
from ..text import counted, listing

MOST_COEFFICIENTS_OF_PRODUCTS = 1_000
_POOLED = Remedy("Do not split between and within groups", {"within": False})
_SEPARATION = (
    "Separation: '{response}' is predicted perfectly, in some or all rows, by {culprits}, so the "
    "estimates would be infinite. Merge rare categories, use fewer parts or covariates, or add "
    "rows."
)


def require_enough_rows(sample: Sample, parameters: int, spec: AnalysisSpec) -> None:
    """Refuse a model that leaves no residual degree of freedom, or has too many products."""
    simpler = _simplifications(spec, {"curvature", "moderation"})
    parts = sum(len(each.parts) for each in sample.compositions.values())
    if sample.observations <= parameters or len(sample) < parts:
        left_out = f" (left out: {sample.accounting.reasons})" if sample.accounting.left_out else ""
        products = " A curve or a moderator multiplies the parameters, so you may do without it."
        message = (
            f"Too few rows: the model has {parameters} parameters, so it needs at least "
            f"{parameters + 1} rows, but has {counted(len(sample), 'row')}{left_out}. "
            f"Merge parts, use fewer covariates, or add rows.{products if simpler else ''}"
        )
        is_wide = FEWEST_ROWS_TO_SELECT <= len(sample) < 2 * parts and isinstance(spec, Spec)
        raise TooWideError(message) if is_wide and not simpler else CodaError(message, simpler)
    if simpler and parameters > MOST_COEFFICIENTS_OF_PRODUCTS:
        raise CodaError(
            f"With its products the model has {parameters:,} parameters, and the limit is "
            f"{MOST_COEFFICIENTS_OF_PRODUCTS:,}. Merge parts, or do without the products.",
            simpler,
        )


def collinear_error(failure: CollinearError, spec: AnalysisSpec) -> CodaError:
    culprits = _Culprits.of(failure.design, failure.importance > 1e-4, spec)
    parts, terms, remedies = culprits.parts, culprits.covariates, culprits.remedies
    if culprits.products:
        message = (
            f"The products {listing(culprits.products, most=4)} follow exactly from the model's "
            "other columns, so their effects cannot be told apart. A group may have too few rows, "
            "or a covariate may be such a product already."
        )
    elif culprits.scope:
        return _unvaried_error(culprits, spec)
    elif culprits.totals:
        covariates = f" and {listing(terms)}" if terms else ""
        whose = f" of {culprits.totals[-1]}" if culprits.totals[-1] else ""
        message = (
            f"The total{whose} is constant, or collinear with the balances{covariates}, so size "
            "has no effect of its own to estimate. Use no total"
            f"{' or fewer covariates' if terms else ''}."
        )
        no_total = spec.for_composition(culprits.totals[-1], {"total": None})
        remedies.append(Remedy("Use no total", no_total))
    elif not parts and len(terms) == 1:
        message = f"The covariate {listing(terms)} is constant in the rows used. Leave it out."
    elif terms:
        message = (
            f"{listing([*terms, *parts], most=8)} are collinear: one follows exactly from the "
            "others, so their effects cannot be told apart. Leave out one of the covariates."
        )
    else:
        message = (
            f"The parts {listing(parts, most=8)} are collinear: a ratio among them is the same in "
            "every row, so its effect cannot be estimated. Merge them, or leave one out."
        )
    return CodaError(message, remedies)


def _unvaried_error(culprits: "_Culprits", spec: AnalysisSpec) -> CodaError:
    """Of balances or a total, between or within groups."""
    what, remedies = f"A ratio among {listing(culprits.parts, most=8)}", culprits.remedies
    advice = "Merge those parts"
    if culprits.totals:
        name, advice = culprits.totals[-1], "Use no total"
        what = f"The total{f' of {name}' if name else ''}"
        remedies.append(Remedy(advice, spec.for_composition(name, {"total": None})))
    where = "within the groups" if culprits.scope == WITHIN else "between the groups"
    beside = ""
    if culprits.covariates:
        beside, advice = (
            f" beyond what follows from {listing(culprits.covariates)}",
            "Leave that out",
        )
    elif culprits.totals and culprits.parts:
        beside = " beyond what follows from the balances"
    return CodaError(
        f"{what} does not vary {where} of '{spec.random}'{beside}, so it has no effect "
        f"{culprits.scope} groups to estimate. {advice}, or do not split the effects between and "
        "within groups.",
        [_POOLED, *remedies],
    )


def require_groups_to_compare(sample: Sample, totals: int) -> None:
    """Refuse effects between groups that leave the groups no degree of freedom."""
    count = 1 + totals + sum(len(each.parts) - 1 for each in sample.compositions.values())
    if len(sample.grouping) <= count:
        raise CodaError(
            f"Too few groups: effects between groups take {count} parameters, so they need at "
            f"least {count + 1} groups, but '{sample.grouping.name}' has {len(sample.grouping)}. "
            "Merge parts, or do not split the effects between and within groups.",
            [_POOLED],
        )
    logs = (column for each in sample.compositions.values() for column in each.log_parts.T)
    if not any(map(sample.grouping.varies_within, logs)):
        raise CodaError(
            f"The parts are the same in all rows of each group of '{sample.grouping.name}', so all "
            "of their effect is between groups. Do not split it between and within groups.",
            [_POOLED],
        )
    if clashing := [name for name in sample.compositions if name in SCOPES]:
        raise CodaError(
            f"A composition is called {listing(clashing)}, which here names effects between or "
            "within groups. Give it another name.",
            [_POOLED],
        )


def convergence_error(
    failure: NotConvergedError,
    design: Design,
    columns: Columns,
    spec: Spec,
    remedies: tuple[Remedy, ...],
) -> CodaError:
    """`remedies` are the estimator's own, for separation."""
    if failure.direction is None:
        return CodaError(
            f"The model for '{spec.response}' did not converge in {MAX_ITERATIONS} steps, so it "
            "has no estimates. Check the response and covariates for extreme values, or choose "
            "another family.",
            remedies,
        )
    culprits = _Culprits.of(design, columns.importance(failure.direction) > 0.05, spec)
    totals = [f"{name} total".strip() for name in culprits.totals]
    named = [*culprits.covariates, *culprits.parts, *totals, *culprits.products]
    wording = failure.wording or _SEPARATION
    return CodaError(
        wording.format(response=spec.response, culprits=listing(named, most=8)),
        [*remedies, *culprits.remedies],
        " ".join(f"For finite estimates, pass {_as_arguments(x, spec)}." for x in remedies),
    )


def _as_arguments(remedy: Remedy, spec: Spec) -> str:
    changes = remedy.changes.items()
    return ", ".join(f"{name}={x!r}" for name, x in changes if getattr(spec, name) != x)


@dataclass
class _Culprits:
    """The columns that are to blame, by their role. `totals` holds their compositions' names."""

    parts: list[str] = field(default_factory=list)
    totals: list[str] = field(default_factory=list)
    products: list[str] = field(default_factory=list)
    covariates: list[str] = field(default_factory=list)
    remedies: list[Remedy] = field(default_factory=list)
    scope: str = ""  # of the last of the balances and totals

    @classmethod
    def of(cls, design: Design, is_guilty: Mask, spec: AnalysisSpec) -> "_Culprits":
        found, aspects = cls(), set[str]()
        for term, place in design.places.items():
            blamed = zip(term.sources, is_guilty[place], strict=True)
            if not (names := list(dict.fromkeys(name for name, guilty in blamed if guilty))):
                continue
            aspects |= term.aspects
            if isinstance(term, Balances | Size):
                found.scope = term.scope
            if isinstance(term, Balances):
                found.parts += [name for name in names if name not in found.parts]
            elif isinstance(term, Size):
                found.totals.append(term.composition)
            elif term.aspects:
                found.products += names
            else:
                found.covariates += names
                found.remedies.append(without_covariate(spec, getattr(term, "name", "")))
        found.remedies = [*found.remedies[-3:], *_simplifications(spec, aspects)]
        return found


def _simplifications(spec: AnalysisSpec, aspects: set[str]) -> list[Remedy]:
    remedies = []
    if spec.curved and "curvature" in aspects:
        remedies.append(Remedy("Fit no curve", {"curved": False}))
    if spec.by is not None and "moderation" in aspects:
        remedies.append(Remedy(f"Do not split by {spec.by}", {"by": None}))
    return remedies
