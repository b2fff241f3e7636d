"""How a table was read from its file, saved so that `app.open_file` can read it so again."""

from collections.abc import Mapping
from pathlib import Path, PureWindowsPath
from typing import Any

from ...data.origin import Reading

_OPTIONS = ("sheet", "header", "separator", "decimal", "encoding", "parts_in_rows")


def _bare_name(source: Any) -> str:
    """Without folders, however they are separated: a saved file must not point elsewhere."""
    return PureWindowsPath(getattr(source, "name", source)).name


def reading_entry(reading: Reading | None) -> dict[str, Any] | None:
    if reading is None:
        return None
    options = {k: v if isinstance(v, str | bool) else int(v) for k, v in reading.options.items()}
    return {"file": _bare_name(reading.source), **options, "join": reading_entry(reading.join)}


def saved_reading(entry: Mapping[str, Any] | None) -> Reading | None:
    """Its sources are bare names."""
    if entry is None:
        return None
    options = {name: entry[name] for name in _OPTIONS if isinstance(entry.get(name), str | int)}
    return Reading(_bare_name(entry["file"]), options, saved_reading(entry.get("join")))


def as_before(file: Path, saved: Reading | None) -> Reading:
    """The reading of `file` that was saved, with any joined file that lies beside it."""
    if saved is None or saved.source != _bare_name(file):
        return Reading(file)
    second = saved.join and file.parent / saved.join.source
    join = as_before(second, saved.join) if second and second.is_file() else None
    return Reading(file, saved.options, join)
