"""Which part of a predictor the scalar model pairs with which part of the response."""

import re
from collections.abc import Sequence
from itertools import takewhile

from ...errors import Caution, CodaError, Remedy
from ...text import listing
from .spec import CompositionsSpec

USE_MATRIX = Remedy("Use the matrix model", {"model": "matrix"})


def scalar_obstacle(spec: CompositionsSpec) -> CodaError | None:
    """Why the scalar model does not apply, if so."""
    for name, parts in spec.predictors.items():
        if len(parts) != len(spec.response):
            return CodaError(
                f"The scalar model pairs parts one to one, but '{name}' has {len(parts)} and the "
                f"response has {len(spec.response)}. Use model='matrix', which takes any numbers.",
                [USE_MATRIX],
            )
    extras = ["covariates"] if spec.covariates else []
    if spec.totals or spec.response_total:
        extras.append("totals")
    if not extras:
        return None
    bare = {"covariates": (), "totals": None, "response_total": None}
    drop = Remedy(f"Drop the {' and '.join(extras)}", bare)
    return CodaError(
        f"The scalar model relates shares to shares, and takes no {' or '.join(extras)}. "
        "Use model='matrix'.",
        [USE_MATRIX, drop] if spec.predictors else [USE_MATRIX],
    )


def without_shared_words(parts: Sequence[str]) -> list[str]:
    """Each part's name without the words that all start or end with: `jobs_farm` is `farm`."""
    # A point between digits is a decimal point, and divides no words.
    words = [re.split(r"(?<=[_ ])|(?=[_ ])|(?<=\D\.)|(?<=[a-z])(?=[A-Z][a-z])", x) for x in parts]
    start, end = (_shared_start(each) for each in (words, [x[::-1] for x in words]))
    short = ["".join(each[start : len(each) - end]) for each in words]
    return short if all(short) else list(parts)


def _shared_start(words: list[list[str]]) -> int:
    return len(list(takewhile(lambda each: len(set(each)) == 1, zip(*words, strict=False))))


def paired_by_name(response: Sequence[str], parts: Sequence[str]) -> tuple[str, ...]:
    """The parts in the response's order, if their names say what that is; else as they are."""
    wanted = [name.casefold() for name in without_shared_words(response)]
    found = {
        name.casefold(): part for name, part in zip(without_shared_words(parts), parts, strict=True)
    }
    if len(found) == len(parts) and sorted(found) == sorted(wanted):
        return tuple(found[name] for name in wanted)
    return tuple(parts)


def pairing_cautions(spec: CompositionsSpec) -> list[Caution]:
    """A caution for each predictor whose parts' names suggest another pairing than their order."""
    cautions = []
    for name, parts in spec.predictors.items():
        if (by_name := paired_by_name(spec.response, parts)) != parts:
            pairs = zip(parts, by_name, spec.response, strict=True)
            crossed = [f"'{part}' with '{mate}'" for part, due, mate in pairs if part != due]
            cautions.append(
                Caution(
                    f"Parts are paired in the order given, so {listing(crossed, quote=False)}. "
                    "Their names suggest otherwise.",
                    (Remedy("Pair by name", {"predictors": {**spec.predictors, name: by_name}}),),
                )
            )
    return cautions
