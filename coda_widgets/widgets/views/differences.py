"""What was changed between two analyses, in the words of the controls."""

from collections.abc import Callable, Mapping
from typing import Any

from ...api.result import Result
from ...estimators.families import FAMILIES
from ...text import listing

# Other arguments are called what their controls are.
_SUBJECTS = {
    "cov_type": "standard errors",
    "cluster": "clusters",
    "weights": "survey weights",
    "trials": "successes out of",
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
_WORDS: dict[str, Callable[[Any], str]] = {
    "cov_type": lambda kind: "the model's" if kind == "model" else f"robust ({kind})",
    "closed": lambda closed: "read from the data" if closed is None else _shown(closed),
    "family": lambda name: FAMILIES[name].label,
    "confidence": lambda level: f"{100 * level:g}%",
    "exclude": lambda rows: f"{len(rows):,}",
    "real_rows": lambda rows: f"{len(rows):,}",
    "explored": lambda tried: (
        f"yes, among {len(tried)} parts" if isinstance(tried, tuple) else _shown(tried)
    ),
}


def changes_between(old: Result, new: Result) -> list[str]:
    """A few words for each argument that differs."""
    before, after = (
        vars(each.spec) | {"sbp": each.sbp, "family": each.family, "total": each.total.label}
        for each in (old, new)
    )
    found = [] if old.fitter is new.fitter else ["the table"]
    for name in (name for name in after if before[name] != after[name]):
        was, now = map(_WORDS.get(name, _shown), (before[name], after[name]))
        subject = _SUBJECTS.get(name, name.replace("_", " "))
        if name == "sbp":
            found.append("the partition")
        elif name == "total":
            found.append(f"from {was} to {now}")
        else:
            found.append(subject if was == now else f"{subject}, from {was} to {now}")
    return found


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
