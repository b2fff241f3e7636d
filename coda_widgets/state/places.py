"""Where parts stood in their composition, so that one that is taken out can come back there."""

from collections.abc import Iterable, Iterator, Sequence


class Places:
    """Every part that has been seen, in order."""

    def __init__(self, order: Iterable[str] = ()) -> None:
        self._order = list(dict.fromkeys(order))

    def __iter__(self) -> Iterator[str]:
        return iter(self._order)

    def note(self, parts: Sequence[str]) -> None:
        """These parts now stand in this order. Those that are away keep their places."""
        present = dict.fromkeys(parts)
        in_turn = iter(present)
        known = dict.fromkeys([*self._order, *present])
        self._order = [next(in_turn) if part in present else part for part in known]

    def arranged(self, parts: Iterable[str]) -> tuple[str, ...]:
        """The parts in their places, and new ones at the end."""
        place = {part: at for at, part in enumerate(self._order)}
        return tuple(sorted(parts, key=lambda part: place.get(part, len(place))))
