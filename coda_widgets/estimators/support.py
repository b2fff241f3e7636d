"""Which arguments go with which estimator. `fit` refuses the others, and the screen greys them."""

from collections.abc import Mapping

from ..errors import CodaError, Remedy
from ..spec import Spec
from ..text import capitalised, listing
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
DEPENDS_ON = {"entry": "time", "hazard_strata": "time", "within": "random"}
_DEFAULTS = Spec()


class UnsupportedError(CodaError):
    """An argument cannot be used with the rest of an analysis. `reason` greys its control."""

    def __init__(self, argument: str, reason: str, advice: str = "", in_python: str = "") -> None:
        removal = Remedy(_removal_label(argument), {argument: getattr(_DEFAULTS, argument)})
        super().__init__(f"{reason} {advice}".strip(), [removal], in_python)
        self.reason = reason


class MissingColumnError(CodaError):
    """The family needs a column in some `role`."""

    def __init__(self, family: str, role: str) -> None:
        super().__init__(
            f"The {family} family needs a column for the {role}.",
            [Remedy("Choose the family for me", {"family": "auto"})],
            in_python=f"Name it with {role}=.",
        )
        self.role = role


def arguments_in_use(spec: Spec) -> list[str]:
    return [name for name in ARGUMENTS if getattr(spec, name) != getattr(_DEFAULTS, name)]


def supported_estimator(registry: Registry, family: str, spec: Spec) -> Estimator:
    """The variant of a family that `spec` asks for, if it can use all of the arguments."""
    variant = _variant(spec)
    if spec.random is not None and spec.estimator != "ml":
        reason = f"{_VARIANTS[spec.estimator]} cannot be combined with a random intercept."
        raise UnsupportedError("estimator", reason, in_python="Leave out estimator= or random=.")
    if (family, variant) not in registry:
        argument = "random" if variant == "random" else "estimator"
        deciding = [name for name in arguments_in_use(spec) if name in _ONLY_IF_TAKEN]
        if deciding and spec.family == "auto":  # the user never chose this family
            reason = f"{capitalised(_VARIANTS[variant])} cannot go with {ARGUMENTS[deciding[0]]}."
            in_python = f"Leave out {argument}= or {deciding[0]}=."
            raise UnsupportedError(argument, reason, in_python=in_python)
        others = _either([name for name, kind in registry if kind == variant])
        reason = f"The {family} family cannot take {_VARIANTS[variant]}, which is for {others}."
        in_python = f"Choose another family, or leave out {argument}=."
        raise UnsupportedError(argument, reason, in_python=in_python)
    estimator = registry[family, variant]
    for argument in arguments_in_use(spec):
        _require_use(argument, registry, estimator, spec)
    for role in sorted(estimator.needs):
        if getattr(spec, role) is None:
            raise MissingColumnError(family, role)
    return estimator


def _require_use(argument: str, registry: Registry, estimator: Estimator, spec: Spec) -> None:
    what = ARGUMENTS[argument]
    subject = capitalised(_VARIANTS.get(estimator.variant, f"the {estimator.name} family"))
    if argument in estimator.refuses:
        reason = f"{subject} cannot take {what}, because {estimator.refuses[argument]}."
        raise UnsupportedError(argument, reason, in_python=f"Leave out {argument}=.")
    if argument in DEPENDS_ON and getattr(spec, other := DEPENDS_ON[argument]) is None:
        if other not in estimator.needs:
            in_python = f"Name that column with {other}=, or leave out {argument}=."
            reason = f"For {what}, the model needs {(ARGUMENTS | _VARIANTS)[other]}."
            raise UnsupportedError(argument, reason, in_python=in_python)
    elif argument in _ONLY_IF_TAKEN and argument not in estimator.takes:
        others = [*dict.fromkeys(x.name for x in registry.values() if argument in x.takes)]
        raise UnsupportedError(
            argument,
            f"The {estimator.name} family cannot take {what}, which needs "
            f"{_ONLY_IF_TAKEN[argument]}.",
            f"Choose {_either(others)}, or drop the {argument} '{getattr(spec, argument)}'.",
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
