"""The saved file's format. Whatever is added later, files of every earlier version must open."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ...data.origin import Reading
from ...errors import CodaError
from ...geometry.sbp import SBP
from ...models.compositions.spec import CompositionsSpec
from ...spec import Spec
from ...text import listing
from ..holdout.ledger import HoldoutRecord
from ..kinds import ModelSpec
from ..pins import checked_name
from ..search import Search
from .migration import upgraded
from .reading import reading_entry, saved_reading
from .snapshot import Snapshot
from .work import AnswerSheet, Work

FORMAT = "coda_widgets analysis"
VERSION = 3
SPECIFICATIONS: dict[str, type[ModelSpec]] = {
    "explore": Spec,
    "explore_compositions": CompositionsSpec,
}


class NewerFileError(CodaError):
    def __init__(self, evidence: str) -> None:
        super().__init__(f"It was saved by a newer release: {evidence}. Upgrade coda-widgets.")


@dataclass(frozen=True)
class Document:
    """The `work` on screen and the `earlier`, latest first, of the function `opened_by`.

    `checksums` are those of the columns that the work reads, and `reading` says how its table
    was read from a file. `holdout` is None only in a file of an earlier version. `colour`
    is the column that colours and groups the rows in the Data tab.
    """

    opened_by: str
    work: Work
    earlier: tuple[Work, ...] = ()
    checksums: Mapping[str, str] = field(default_factory=dict)
    reading: Reading | None = None
    holdout: HoldoutRecord | None = None
    colour: str | None = None

    def text(self) -> str:
        content = {
            "format": FORMAT,
            "version": VERSION,
            "opened_by": self.opened_by,
            **_work_entry(self.work),
            "checksums": self.checksums,
            "reading": reading_entry(self.reading),
            "holdout": self.holdout and self.holdout.as_json(),
            "colour": self.colour,
            "earlier": [_work_entry(work) for work in self.earlier],
        }
        return _laid_out(content, "") + "\n"

    @classmethod
    def parse(cls, text: str | bytes, opened_by: str | None = None) -> "Document":
        """A file's content, which must be that of the function `opened_by` if one is named."""
        content = _content(text)
        if opened_by and content.get("opened_by") not in (None, opened_by):
            raise CodaError(
                f"It was made with cw.{content['opened_by']}, not cw.{opened_by}. Open it with "
                "that, or use another file."
            )
        try:
            content = upgraded(content)
            kind = SPECIFICATIONS[content["opened_by"]]
            earlier = tuple(_work(entry, kind) for entry in content.get("earlier", ()))
            checksums = dict(content.get("checksums", {}))
            reading = saved_reading(content.get("reading"))
            holdout = content.get("holdout") and HoldoutRecord.from_json(content["holdout"])
            work = _work(content, kind)
            colour = None if content.get("colour") is None else str(content["colour"])
            return cls(content["opened_by"], work, earlier, checksums, reading, holdout, colour)
        except NewerFileError:
            raise
        except KeyError as error:
            raise damaged(f"{error} is missing") from error
        except (AttributeError, OverflowError, TypeError, ValueError) as error:
            raise damaged(str(error).rstrip(".")) from error


def plain(value: Any) -> Any:
    """An argument as JSON, which its specification reads back."""
    if isinstance(value, SBP):
        return value.to_dict()
    if isinstance(value, Mapping):
        return {name: plain(entry) for name, entry in value.items()}
    if isinstance(value, tuple):
        return list(value)
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value


def _content(text: str | bytes) -> dict[str, Any]:
    try:
        content = json.loads(text)
    except json.JSONDecodeError as error:
        raise damaged(f"not JSON at line {error.lineno}, column {error.colno}") from error
    except (RecursionError, ValueError) as error:
        raise damaged("not JSON") from error
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        raise CodaError("It is not a saved analysis. Use another file.")
    version = content.get("version")
    if not isinstance(version, int) or version < 1:
        raise damaged("it has no version number")
    if version > VERSION:
        raise NewerFileError(f"its format has version {version}, and this reads up to {VERSION}")
    return content


def damaged(cause: str) -> CodaError:
    return CodaError(f"It is damaged ({cause}). Repair it in a text editor, or use another file.")


def _work_entry(work: Work) -> dict[str, Any]:
    search, sheet = work.search, work.sheet
    exercise = {
        "questions": list(sheet.questions),
        "checksums": sheet.checksums,
        "student": sheet.student,
    }
    return {
        "analysis": _snapshot_entry(work.analysis),
        "pins": {name: _snapshot_entry(pin) for name, pin in work.pins.items()},
        "search": search and {"declared": plain(search.declared), "seen": search.seen()},
        "answers": dict(sheet.tries),
        "exercise": exercise if sheet.questions else None,
        "called_with": work.called_with,
        "pairs": work.pairs,
        "offered_after": work.offered_after,
    }


def _work(entry: Mapping[str, Any], kind: type[ModelSpec]) -> Work:
    exercise, search = entry.get("exercise") or {}, entry.get("search")
    sheet = AnswerSheet(
        {question: [*tries] for question, tries in entry.get("answers", {}).items()},
        tuple(map(str, exercise.get("questions", ()))),
        dict(exercise.get("checksums", {})),
        None if exercise.get("student") is None else str(exercise["student"]),
    )
    return Work(
        _snapshot(entry["analysis"], kind),
        {checked_name(name): _snapshot(pin, kind) for name, pin in entry.get("pins", {}).items()},
        sheet,
        Search.of(Spec(explored=search["declared"]).explored, search["seen"]) if search else None,
        dict(entry.get("called_with", {})),
        {part: mate and str(mate) for part, mate in entry.get("pairs", {}).items()},
        entry.get("offered_after"),
        entry.get("version"),
    )


def _snapshot_entry(snapshot: Snapshot) -> dict[str, Any]:
    # Defaults are written too, so that a later change of default leaves the analysis as it is.
    return {
        "arguments": plain(vars(snapshot.spec)),
        "columns": list(snapshot.columns),
        "excluded_rows_fingerprint": snapshot.excluded_rows_fingerprint,
        "real_rows_fingerprint": snapshot.real_rows_fingerprint,
    }


def _snapshot(entry: Mapping[str, Any], kind: type[ModelSpec]) -> Snapshot:
    arguments = dict(entry["arguments"])
    if unknown := sorted(arguments.keys() - kind.__dataclass_fields__.keys()):
        raise NewerFileError(f"it sets {listing(unknown)}, which this release does not know")
    for name in arguments.keys() & {"sbp", "sbps"}:
        arguments[name] = _partitions(arguments[name])
    digests = (entry.get(f"{rows}_rows_fingerprint") for rows in ("excluded", "real"))
    return Snapshot(
        kind(**arguments),
        tuple(map(str, entry.get("columns", ()))),
        *(None if digest is None else str(digest) for digest in digests),
    )


def _partitions(entry: Mapping[str, Any] | None) -> Any:
    """One partition, whose entries are lists, or one for each composition."""
    if entry is None:
        return None
    if any(isinstance(value, list) for value in entry.values()):
        return SBP.from_dict(entry)
    return {name: None if each is None else SBP.from_dict(each) for name, each in entry.items()}


_one_line = json.JSONEncoder(ensure_ascii=False).encode


def _laid_out(value: Any, indent: str) -> str:
    """JSON with a line for each argument and each balance, which reads and diffs well."""
    inner = indent + "  "
    if isinstance(value, dict) and value and not isinstance(value.get("numerator"), list):
        lines = (f"{inner}{_one_line(k)}: {_laid_out(v, inner)}" for k, v in value.items())
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
    if isinstance(value, list) and value and isinstance(value[0], dict):
        return "[\n" + ",\n".join(inner + _laid_out(v, inner) for v in value) + f"\n{indent}]"
    return _one_line(value)
