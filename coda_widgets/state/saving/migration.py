"""A saved file of an earlier version, as the present version would have written it."""

from typing import Any

from ..pins import next_name

Json = dict[str, Any]


def upgraded(content: Json) -> Json:
    """Arguments that a version lacks take their defaults. Idle ones go once the table is known."""
    version = content["version"]
    if version == 1:
        content = _from_version_1(content)
    return _from_version_2(content) if version <= 2 else content


def _from_version_2(content: Json) -> Json:
    return _with_pins(content) | {"earlier": list(map(_with_pins, content.get("earlier", ())))}


def _with_pins(work: Json) -> Json:
    return work | {"pins": {next_name({}): work["pinned"]} if work.get("pinned") else {}}


def _from_version_1(content: Json) -> Json:
    earlier = [
        {"analysis": _with_explored(entry), "version": 1} for entry in content.get("replaced", ())
    ]
    called_with = dict(content.get("called_with", {}))
    if "scheffe" in called_with:
        called_with["explored"] = called_with.pop("scheffe")
    return content | {
        "analysis": _with_explored(content["analysis"]),
        "pinned": content.get("pinned") and _with_explored(content["pinned"]),
        "called_with": called_with,
        "earlier": earlier,
    }


def _with_explored(entry: Json) -> Json:
    if not entry.get("scheffe"):
        return entry
    return entry | {"arguments": entry["arguments"] | {"explored": True}}
