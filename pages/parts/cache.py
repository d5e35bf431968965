"""Results that are worked out once for all visitors. Never use it for a visitor's own data."""

import threading
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import Any


@dataclass
class _Slot:
    result: list[Any] = field(default_factory=list)
    lock: threading.Lock = field(default_factory=threading.Lock)


class Shared[Result]:
    """Like `lru_cache`, but a class that asks for one result at once waits for one computation."""

    def __init__(self, function: Callable[..., Result], most: int) -> None:
        self._function = function
        self._slot = lru_cache(most)(lambda *arguments: _Slot())

    def has(self, *arguments: Hashable) -> bool:
        return bool(self._slot(*arguments).result)

    def __call__(self, *arguments: Hashable) -> Result:
        slot = self._slot(*arguments)
        with slot.lock:
            if not slot.result:
                slot.result.append(self._function(*arguments))
        return slot.result[0]


def shared[Result](most: int) -> Callable[[Callable[..., Result]], Shared[Result]]:
    """Keep a function's latest results, up to this many."""
    return partial(Shared, most=most)
