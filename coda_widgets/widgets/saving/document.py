"""The saved file's format. Whatever is added later, files of every earlier version must open."""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from ...errors import CodaError
from ...geometry.sbp import SBP
from ...spec import Specification
from .snapshot import Snapshot

FORMAT = "coda_widgets analysis"
VERSION = 1
MOST_REPLACED = 10


@dataclass(frozen=True)
class Document:
    """`opened_by` names the function that restores it, and `called_with` what that was given.

    `replaced` holds earlier analyses, latest first. `answers` are a student's tries at each
    question of an exercise; there are no verdicts, since marking judges them again.
    """

    opened_by: str
    analysis: Snapshot
    pinned: Snapshot | None = None
    called_with: Mapping[str, Any] = field(default_factory=dict)
    replaced: tuple[Snapshot, ...] = ()
    answers: Mapping[str, Sequence[Any]] = field(default_factory=dict)

    def keeping(self, *earlier: Snapshot) -> "Document":
        """A copy with these first among the replaced analyses."""
        distinct = dict.fromkeys([*earlier, *self.replaced])
        kept = [each for each in distinct if each.spec.arguments()]
        return replace(self, replaced=tuple(kept[:MOST_REPLACED]))

    def replacing(self, other: "Document") -> "Document":
        """A copy to write over `other`, which keeps what only that holds."""
        own = (self.analysis, self.pinned)
        lost = [each for each in (other.analysis, other.pinned) if each and each not in own]
        kept = self.keeping(*lost, *other.replaced)
        return replace(kept, answers={**other.answers, **self.answers})

    def text(self) -> str:
        content = {
            "format": FORMAT,
            "version": VERSION,
            "opened_by": self.opened_by,
            "analysis": _write(self.analysis),
            "pinned": self.pinned and _write(self.pinned),
            "called_with": self.called_with,
            "replaced": [_write(each) for each in self.replaced],
            "answers": dict(self.answers),
        }
        return _laid_out(content, "") + "\n"

    @classmethod
    def parse(cls, text: str | bytes, opened_by: str, blank: Specification) -> "Document":
        """`blank` is an empty specification of the kind that `opened_by` takes."""
        content = _content(text)
        if content.get("opened_by") not in (None, opened_by):
            raise CodaError(
                f"It was made with cw.{content['opened_by']}, not cw.{opened_by}. Open it with "
                "that, or use another file."
            )
        try:
            return cls(
                content["opened_by"],
                _read(content["analysis"], blank),
                _read(content["pinned"], blank) if content.get("pinned") else None,
                dict(content.get("called_with", {})),
                tuple(_read(each, blank) for each in content.get("replaced", ())),
                {question: [*tries] for question, tries in content.get("answers", {}).items()},
            )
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
        raise CodaError(
            f"It was saved by a newer release, in version {version} of the format; this release "
            f"reads up to version {VERSION}. Upgrade coda-widgets."
        )
    return content


def damaged(cause: str) -> CodaError:
    return CodaError(f"It is damaged ({cause}). Repair it in a text editor, or use another file.")


def _write(snapshot: Snapshot) -> dict[str, Any]:
    # Defaults are written too, so that a later change of default leaves the analysis as it is.
    return {
        "arguments": plain(vars(snapshot.spec)),
        "columns": list(snapshot.columns),
        "excluded_rows_fingerprint": snapshot.fingerprint,
    }


def _read(entry: Mapping[str, Any], blank: Specification) -> Snapshot:
    arguments = dict(entry["arguments"])
    if arguments.get("sbp") is not None:
        arguments["sbp"] = SBP.from_dict(arguments["sbp"])
    if arguments.get("sbps"):
        arguments["sbps"] = {name: SBP.from_dict(sbp) for name, sbp in arguments["sbps"].items()}
    if entry.get("scheffe"):
        arguments["explored"] = True
    fingerprint = entry.get("excluded_rows_fingerprint")
    return Snapshot(
        blank.replace(**arguments),
        tuple(map(str, entry.get("columns", ()))),
        None if fingerprint is None else str(fingerprint),
    )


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
