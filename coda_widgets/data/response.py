"""The response, coded as a family needs it, or the reason why it does not suit that family."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..errors import CodaError, Remedy
from ..spec import Spec
from ..text import listing
from .checks import refuse_rows, require_counts
from .levels import find_level, require_level, used_levels
from .limits import MAX_ORDINAL_LEVELS
from .sample import Sample

_GAUSSIAN = Remedy("Use the gaussian family", {"family": "gaussian"})


class UnorderedError(CodaError):
    """The response has categories whose order nobody has stated."""


@dataclass(frozen=True, eq=False)
class Response:
    """`values` are numbers, the share of events (binary), or codes into `levels` (ordinal).

    A binary response's levels are the other outcome, then the event; with trials it has none.
    """

    name: str
    values: np.ndarray
    levels: tuple[Any, ...] | None = None
    notes: tuple[str, ...] = ()


def has_two_values(values: Any) -> bool:
    """Whether complete numbers or categories take exactly two values."""
    if isinstance(values, pd.Categorical):
        return len(used_levels(values).categories) == 2
    low, high = values.min(), values.max()
    return bool(low < high and ((values == low) | (values == high)).all())


def continuous(sample: Sample, spec: Spec) -> Response:
    """Any numbers."""
    values = _numbers(sample)
    if not 1e-100 < (largest := max(values.max(), -values.min())) < 1e100:
        raise CodaError(
            f"{_subject(sample)} reaches {largest:.3g}, too extreme a size to be squared and "
            "summed. Change its unit, or take its log."
        )
    return Response(sample.response_name, values)


def positive(sample: Sample, spec: Spec) -> Response:
    """Numbers above zero."""
    values = _numbers(sample)
    advice = (
        f"The {spec.family} family needs positive numbers: choose another, or leave out those rows."
    )
    problem = f"{_subject(sample)} is zero or negative"
    refuse_rows(values <= 0, sample.names, problem, advice, [_GAUSSIAN])
    return Response(sample.response_name, values)


def counts(sample: Sample, spec: Spec) -> Response:
    """0, 1, 2, …"""
    values = _numbers(sample)
    advice = "This family needs counts (0, 1, 2, …): for a measured amount use gaussian or gamma."
    require_counts(values, sample.names, _subject(sample), advice, [_GAUSSIAN])
    return Response(sample.response_name, np.round(values))


def binary(sample: Sample, spec: Spec) -> Response:
    """Two values, or successes out of trials."""
    name = sample.response_name
    if sample.trials is not None:
        return Response(name, _share_of_trials(sample, sample.trials, spec))
    values = in_order(sample, spec)
    if len(values.categories) != 2:
        raise CodaError(
            f"{_subject(sample)} has {len(values.categories):,} different values "
            f"({listing(values.categories, most=4)}), but logit and probit need two. Choose "
            "another family, such as fractional for a proportion, or give trials= if it counts "
            "successes.",
            [Remedy("Choose the family for me", {"family": "auto"})],
        )
    levels = values.categories.tolist()
    event = 1 if spec.event is None else require_level(spec.event, levels, name, "the event")
    note = f"The event is '{name}' = {levels[event]}, against {levels[1 - event]}."
    is_event = (values.codes == event).astype(np.float64)
    return Response(name, is_event, (levels[1 - event], levels[event]), (note,))


def ordinal(sample: Sample, spec: Spec) -> Response:
    """Levels in a known order."""
    values = in_order(sample, spec)
    if len(values.categories) > MAX_ORDINAL_LEVELS:
        raise CodaError(
            f"{_subject(sample)} has {len(values.categories):,} different values, and an ordinal "
            f"response can have {MAX_ORDINAL_LEVELS}. Group them, or choose another family.",
            [_GAUSSIAN],
        )
    levels = values.categories.tolist()
    if len(levels) > 2 and not values.ordered:
        raise unordered_error(sample)
    order = " < ".join(map(str, levels))
    note = f"The levels of '{sample.response_name}', lowest first: {order}."
    return Response(sample.response_name, values.codes.astype(np.intp), tuple(levels), (note,))


def unordered_error(sample: Sample) -> CodaError:
    """The refusal of categories whose order nobody has stated."""
    if (count := len(sample.response.categories)) > MAX_ORDINAL_LEVELS:
        return CodaError(
            f"{_subject(sample)} has {count:,} categories, and the limit is "
            f"{MAX_ORDINAL_LEVELS}. Group them, or choose another response."
        )
    return UnorderedError(
        f"{_subject(sample)} has the categories {listing(sample.response.categories)}, in no "
        "known order. List them, lowest first, as levels=[…], or choose another response."
    )


def _subject(sample: Sample) -> str:
    return f"The response '{sample.response_name}'"


def _numbers(sample: Sample) -> Floats:
    values = sample.response
    if not isinstance(values, pd.Categorical):
        return values
    try:
        return values.categories.to_numpy(np.float64)[values.codes]
    except (TypeError, ValueError) as error:
        raise CodaError(
            f"{_subject(sample)} holds categories ({listing(values.categories, most=4)}), but "
            "this family needs numbers. Use logit or probit for two categories, and an ordered "
            "family for more.",
            [Remedy("Choose the family for me", {"family": "auto"})],
        ) from error


def _share_of_trials(sample: Sample, trials: Floats, spec: Spec) -> Floats:
    values = _numbers(sample)
    advice = f"With trials, it must count the successes out of '{spec.trials}'."
    require_counts(values, sample.names, _subject(sample), advice)
    refuse_rows(values > trials, sample.names, f"{_subject(sample)} is too large", advice)
    return values / trials


def in_order(sample: Sample, spec: Spec) -> pd.Categorical:
    """The response as the categories that occur, marked as ordered if the order is known."""
    values = sample.response
    if not isinstance(values, pd.Categorical):
        codes, distinct = pd.factorize(values, sort=True)
        whole = (distinct == np.round(distinct)).all() and np.abs(distinct).max() < 2**53
        values = pd.Categorical.from_codes(
            codes, pd.Index(distinct.astype(np.int64) if whole else distinct), ordered=True
        )
    elif not values.ordered and values.categories.dtype.kind in "fiu":
        values = values.reorder_categories(values.categories.sort_values(), ordered=True)
    if spec.levels is None or len(values.categories) > MAX_ORDINAL_LEVELS:
        return values
    if len(set(spec.levels)) < len(spec.levels):
        raise CodaError(f"levels= repeats a level of '{sample.response_name}'. List each once.")
    ranks = [find_level(level, spec.levels) for level in values.categories]
    if unlisted := [code for code, rank in enumerate(ranks) if rank is None]:
        refuse_rows(
            np.isin(values.codes, unlisted),
            sample.names,
            f"{_subject(sample)} has {listing(values.categories[unlisted])}, not in levels=,",
            "Add the missing levels to the list, or correct those cells.",
            [Remedy("Forget the listed levels", {"levels": None})],
        )
    return values.reorder_categories(values.categories[np.argsort(np.array(ranks))], ordered=True)
