"""The call that opened an explorer, and what it makes of work that began under another."""

from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any

from ...models.idle import without_idle
from ...spec import Spec
from ..kinds import ModelSpec
from ..search import Search
from ..step import Step
from .document import plain
from .work import Work


class Call:
    """`spec` is what it says, of which it named the arguments `given`. Work saves it `as_json`.

    `change` gives a specification with some changes, and any others that they entail.
    """

    def __init__(
        self,
        spec: ModelSpec,
        given: Iterable[str],
        change: Callable[[ModelSpec, Mapping[str, Any]], ModelSpec],
    ) -> None:
        self.spec, self._change = spec, change
        self.given = {name: getattr(spec, name) for name in given}
        self.as_json: dict[str, Any] = plain(self.given)
        self._defaults = vars(type(spec)())

    def changes_since(self, work: Work) -> dict[str, Any]:
        """The arguments that were added or changed, and at their defaults those deleted."""
        before = work.called_with
        changes = {
            name: value
            for name, value in self.given.items()
            if name not in before or plain(value) != before[name]
        }
        if self._replaces(before):
            deleted = (before.keys() & self._defaults.keys()) - self.given.keys() - {"parts"}
            changes |= {name: self._defaults[name] for name in deleted}
        return changes

    def _replaces(self, before: Collection[str]) -> bool:
        """Whether this is a new version of an earlier call, not a short way back to its work."""
        return bool(self.given) and _essentials(before) <= _essentials(self.given)

    def resume(self, saved: Work, table: Any) -> Step:
        """A file's work, but for the arguments that the call has changed since."""
        changes, moved = self.changes_since(saved), saved.analysis.moved_rows(table)
        if "exclude" in moved and self.given.get("exclude") == ():
            changes["exclude"] = ()
        step = self.step(saved, table, changes)
        if "exclude" not in changes:
            saved.analysis.require_rows(table)
        if not self._replaces(saved.called_with):
            self.as_json = {**saved.called_with, **self.as_json}
        return step

    def beneath(self, work: Work, table: Any) -> Step:
        """The user's edits, and for the rest whatever the call says now."""
        unedited = plain(self._defaults) | dict(work.called_with)
        changes = {
            name: value
            for name, value in self.changes_since(work).items()
            if plain(getattr(work.analysis.spec, name)) == unedited[name]
        }
        return self.step(work, table, changes)

    def step(self, work: Work, table: Any, changes: Mapping[str, Any]) -> Step:
        """Some work on this table, with `changes`, and without positions whose rows have moved."""
        before = work.analysis.spec
        if work.version == 1:
            before = without_idle(before, table)
        spec = self._change(before, {**work.analysis.moved_rows(table), **changes})
        work.analysis.require_columns(table, spec.columns)
        if not isinstance(before, Spec):
            return Step(spec)
        seen = {before.response: dict.fromkeys(before.all_parts, True)} if before.response else {}
        search = work.search.copy() if work.search else Search.of(before.explored, seen)
        declares = "explored" in changes and "explored" in self.given
        return Step(before, search).followed_by(spec, declares)


def _essentials(arguments: Collection[str]) -> set[str]:
    """Which of a model's essentials a call names. A partition names the parts."""
    named = {"parts" if name == "sbp" else name for name in arguments}
    return named & {"parts", "response", "predictors"}
