"""Which arguments go with which estimator. `fit` refuses the others, and the screen greys them."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ..errors import CodaError, Remedy
from ..spec import Spec
from ..text import listing
from .estimator import Estimator

Registry = Mapping[tuple[str, str], Estimator]  # by family and variant

# What an estimator may lack or refuse, as a sentence names it.
ARGUMENTS = {
    "time": "a time to the event",
    "entry": "an entry time",
    "hazard_strata": "hazard strata",
    "exposure": "an exposure",
    "trials": "a number of trials",
    "within": "effects between and within groups",
    "weights": "survey weights",
    "strata": "survey strata",
    "cluster": "clusters",
    "frequencies": "frequencies",
    "cov_type": "robust errors",
    "by": "a moderator",
    "curved": "squares and products",
}
_VARIANTS = {"mm": "MM regression", "firth": "Firth's correction", "random": "a random intercept"}
_ONLY_IF_TAKEN = {
    "exposure": "a log link",
    "trials": "a model of probabilities",
    "time": "a model of survival",
}
_DEPENDS_ON = {
    "entry": ("time", "a time to the event"),
    "hazard_strata": ("time", "a time to the event"),
    "within": ("random", "groups with a random intercept"),
}
_DEFAULTS = Spec()


class Conflict(NamedTuple):
    """Why an `argument` cannot be used with the rest of an analysis."""

    argument: str
    reason: str
    in_python: str = ""
    other_ways: tuple[Remedy, ...] = ()


def arguments_in_use(spec: Spec) -> list[str]:
    return [name for name in ARGUMENTS if getattr(spec, name) != getattr(_DEFAULTS, name)]


def supported_estimator(registry: Registry, family: str, spec: Spec) -> Estimator:
    """The variant of a family that `spec` asks for, if it can use all of the arguments."""
    for conflict in conflicts(registry, family, spec):
        removal = {conflict.argument: getattr(_DEFAULTS, conflict.argument)}
        remedies = [*conflict.other_ways, Remedy(_removal_label(conflict.argument), removal)]
        raise CodaError(conflict.reason, remedies, conflict.in_python)
    estimator = registry[family, _variant(spec)]
    if missing := [role for role in sorted(estimator.needs) if getattr(spec, role) is None]:
        raise CodaError(
            f"The {family} family needs a column for the {listing(missing, quote=False)}.",
            [Remedy("Choose the family for me", {"family": "auto"})],
            in_python=f"Name it with {missing[0]}=.",
        )
    return estimator


def conflicts(registry: Registry, family: str, spec: Spec) -> Iterator[Conflict]:
    variant = _variant(spec)
    if spec.random is not None and spec.estimator != "ml":
        reason = f"{_VARIANTS[spec.estimator]} cannot be combined with a random intercept."
        yield Conflict("estimator", reason, "Leave out estimator= or random=.")
    elif (family, variant) not in registry:
        argument = "random" if variant == "random" else "estimator"
        others = [name for name, kind in registry if kind == variant]
        reason = f"The {family} family cannot take {_VARIANTS[variant]}"
        reason += f": that needs {_either(others)}." if others else "."
        yield Conflict(argument, reason, f"Choose another family, or leave out {argument}=.")
    else:
        for argument in arguments_in_use(spec):
            yield from _conflicts_of(argument, registry, registry[family, variant], spec)


def _conflicts_of(
    argument: str, registry: Registry, estimator: Estimator, spec: Spec
) -> Iterator[Conflict]:
    what = ARGUMENTS[argument]
    if argument in _DEPENDS_ON and getattr(spec, _DEPENDS_ON[argument][0]) is None:
        other, need = _DEPENDS_ON[argument]
        advice = f"Name that column with {other}=, or leave out {argument}=."
        yield Conflict(argument, f"For {what}, the model needs {need}.", advice)
    elif argument in estimator.refuses:
        subject = _VARIANTS.get(estimator.variant, f"the {estimator.name} family")
        reason = f"{subject} cannot take {what}, because {estimator.refuses[argument]}."
        yield Conflict(argument, reason[0].upper() + reason[1:], f"Leave out {argument}=.")
    elif argument in _ONLY_IF_TAKEN and argument not in estimator.takes:
        others = [*dict.fromkeys(x.name for x in registry.values() if argument in x.takes)]
        yield Conflict(
            argument,
            f"The {estimator.name} family cannot take the {argument} '{getattr(spec, argument)}': "
            f"that needs {_ONLY_IF_TAKEN[argument]}. Choose {_either(others)}, or drop the "
            f"{argument}.",
        )


def _variant(spec: Spec) -> str:
    return spec.estimator if spec.random is None else "random"


def _removal_label(argument: str) -> str:
    if argument in _ONLY_IF_TAKEN:
        return f"Drop the {argument}"
    words = {"estimator": "Use maximum likelihood", "random": "Use no random intercept"}
    return words.get(argument) or f"Do without {ARGUMENTS[argument]}"


def _either(names: list[str]) -> str:
    return listing(names, most=len(names), quote=False, last="or")
