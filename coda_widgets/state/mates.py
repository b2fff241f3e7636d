"""Keeps the scalar model's pairs together while parts are taken out and put in."""

from collections.abc import Iterable, Mapping
from typing import Any

from ..models.compositions.spec import CompositionsSpec
from .places import Places

Parts = tuple[str, ...]


class Mates:
    """Remembers the part of the response with which each part of a predictor was paired."""

    def __init__(self) -> None:
        self._places = Places()
        self._mate_of: dict[str, str] = {}
        self._arranged: dict[str, Any] = {}

    def remembered(self) -> dict[str, str | None]:
        """Every part that has been seen, in order, with its mate if it has had one."""
        return {part: self._mate_of.get(part) for part in self._places}

    def recall(self, remembered: Mapping[str, str | None]) -> None:
        """Take over what another explorer `remembered`."""
        self._places = Places([*remembered, *self._places])
        self._mate_of |= {part: mate for part, mate in remembered.items() if mate is not None}

    def changes(
        self, spec: CompositionsSpec, members: Mapping[str, Iterable[str]]
    ) -> dict[str, Any]:
        """The `response` and `predictors` once these ("" is the response) have these parts."""
        self._note(spec)
        compositions: dict[str, Iterable[str]] = {"": spec.response}
        compositions.update([*spec.predictors.items(), *members.items()])
        response = self._places.arranged(compositions.pop(""))
        predictors = {name: self._paired(response, parts) for name, parts in compositions.items()}
        self._arranged = {"response": response, "predictors": predictors}
        return dict(self._arranged)

    def _note(self, spec: CompositionsSpec) -> None:
        # Parts that were paired only for want of their mates go back to them.
        chosen = self._arranged != {"response": spec.response, "predictors": spec.predictors}
        self._places.note(spec.response)
        for parts in spec.predictors.values():
            self._places.note(parts)
            if len(parts) == len(spec.response):
                pairs = dict(zip(parts, spec.response, strict=True))
                self._mate_of = self._mate_of | pairs if chosen else pairs | self._mate_of

    def _paired(self, response: Parts, parts: Iterable[str]) -> Parts:
        """Each part opposite its mate. The others fill the places that are left, in order."""
        listed = self._places.arranged(parts)
        if len(listed) != len(response):
            return listed
        opposite = {self._mate_of.get(part): part for part in listed}
        placed = {opposite[mate] for mate in response if mate in opposite}
        single = (part for part in listed if part not in placed)
        return tuple(opposite[mate] if mate in opposite else next(single) for mate in response)
