"""The numbers that a lesson may quote."""

import secrets
from collections.abc import Callable, Mapping
from weakref import WeakValueDictionary


class Facts:
    """The numbers in the pictures on the screen, by name.

    They are read when they are asked for, since a run changes its picture without the page. The
    browser asks at `address`, which cannot be guessed and lasts as long as the screen.
    """

    def __init__(self) -> None:
        self._sources: list[Callable[[], Mapping[str, str]]] = []
        token = secrets.token_urlsafe(18)
        self.address = f"_gcnviz/facts/{token}"
        ON_SCREENS[token] = self

    def add(self, source: Callable[[], Mapping[str, str]]) -> None:
        self._sources.append(source)

    def read(self) -> dict[str, str]:
        return {name: fact for source in self._sources for name, fact in source().items()}


ON_SCREENS: WeakValueDictionary[str, Facts] = WeakValueDictionary()
