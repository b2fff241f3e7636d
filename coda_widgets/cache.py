"""A cache that forgets what was used longest ago."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

Value = TypeVar("Value")


class LruCache(Generic[Value]):
    """Keeps at most `entries` values, and at most `budget` bytes beside the latest."""

    def __init__(
        self, entries: int, budget: float = 0, size: Callable[[Value], int] = lambda value: 0
    ) -> None:
        self._values: OrderedDict[Hashable, Value] = OrderedDict()
        self._entries, self._budget, self._size = entries, budget, size

    def __contains__(self, key: Hashable) -> bool:
        return key in self._values

    def get(self, key: Hashable, make: Callable[[], Value]) -> Value:
        """The value for `key`, made now if need be. Nothing is kept of a failure."""
        if key in self._values:
            self._values.move_to_end(key)
            return self._values[key]
        value = make()
        older = self._values
        while len(older) >= self._entries or sum(map(self._size, older.values())) > self._budget:
            older.popitem(last=False)
        older[key] = value
        return value
