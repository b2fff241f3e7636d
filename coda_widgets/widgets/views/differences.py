"""What was changed between two analyses, in the words of the controls."""

from collections.abc import Callable, Mapping
from typing import Any

from ...api.result import Result
from ...estimators.families import FAMILIES
from ...names import Names
from ...spec import OF_EACH_COMPOSITION
from ...text import listing
from .model_line import ESTIMATOR_LABELS

# Other arguments are called what their controls are.
_SUBJECTS = {
    "by": "depends on",
    "cov_type": "standard errors",
    "cluster": "clusters",
    "weights": "survey weights",
    "trials": "successes out of",
    "time": "time to the event",
    "entry": "time at entry",
    "random": "random intercept for",
    "within": "between and within groups",
    "closed": "rows add up to a constant",
    "levels": "order of the levels",
    "size": "shares multiplied by",
    "merge": "merged parts",
    "exclude": "rows left out",
    "references": "reference levels",
    "categorical": "codes for categories",
    "explored": "found by exploring",
    "missing_codes": "codes for missing values",
    "real_rows": "rows confirmed as data",
    "real_values": "values confirmed as data",
}
_NOT_OF_COLUMNS = ("family", "estimator", "cov_type", "inference", "event", "levels", "exclude")
_WORDS: dict[str, Callable[[Any], str]] = {
    "cov_type": lambda kind: "the model's" if kind == "model" else f"robust ({kind})",
    "closed": lambda closed: "read from the data" if closed is None else _shown(closed),
    "family": lambda name: FAMILIES[name].label,
    "estimator": ESTIMATOR_LABELS.__getitem__,
    "confidence": lambda level: f"{100 * level:g}%",
    "exclude": lambda rows: f"{len(rows):,}",
    "real_rows": lambda rows: f"{len(rows):,}",
    "explored": lambda tried: (
        f"yes, among {len(tried)} parts" if isinstance(tried, tuple) else _shown(tried)
    ),
}


def changes_between(old: Result, new: Result) -> list[str]:
    """A few words for each argument that differs."""
    before, after = _arguments(old, new.names), _arguments(new, new.names)
    found = [] if old.fitter is new.fitter else ["the table"]
    if old.partitions.keys() != new.partitions.keys():
        was, now = (_shown(tuple(name or "one" for name in x.partitions)) for x in (old, new))
        found.append(f"compositions, from {was} to {now}")
    if not old.partitions.keys() & new.partitions.keys():
        found += _in_words("parts", *(_labelled(x.spec.all_parts, new.names) for x in (old, new)))
    for (name, composition), now in after.items():
        was = before.get((name, composition), now)
        found += [f"{composition}: {x}" if composition else x for x in _in_words(name, was, now)]
    return found


def _arguments(result: Result, names: Names) -> dict[tuple[str, str], Any]:
    """The value in force, by argument and by the name of the composition that it is for."""
    found = {}
    for name, value in (vars(result.spec) | {"family": result.family}).items():
        if name in ("labels", "units"):
            continue
        if name not in OF_EACH_COMPOSITION:
            found[name, ""] = value if name in _NOT_OF_COLUMNS else _labelled(value, names)
            continue
        for owner, composition in result.spec.compositions.items():
            fitted = {
                "sbp": result.partitions[owner],
                "total": result.totals[owner].shown(names).label,
            }
            found[name, owner] = fitted.get(name, _labelled(getattr(composition, name), names))
    return found


def _labelled(value: Any, names: Names) -> Any:
    """An argument that names columns: as its value, its items or its keys."""
    if isinstance(value, Mapping):
        return {names(column): entry for column, entry in value.items()}
    if isinstance(value, tuple):
        return tuple(_labelled(each, names) for each in value)
    return names(value) if isinstance(value, str) else value


def _in_words(name: str, before: Any, after: Any) -> list[str]:
    if before == after:
        return []
    if name == "sbp":
        return ["the partition"]
    was, now = map(_WORDS.get(name, _shown), (before, after))
    if name == "total":
        return [f"from {was} to {now}"]
    subject = _SUBJECTS.get(name, name.replace("_", " "))
    return [subject if was == now else f"{subject}, from {was} to {now}"]


def _shown(value: Any) -> str:
    if isinstance(value, Mapping):
        value = tuple(f"{name} ({_shown(entry)})" for name, entry in value.items())
    if isinstance(value, tuple):
        return listing(list(map(_shown, value)), most=5, quote=False) or "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:,.6g}"
    return "none" if value is None else str(value)
