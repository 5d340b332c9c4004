"""How a lesson or a projector changes the page, and the numbers that a lesson may quote."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

_ON_A_PROJECTOR, _UNDER_A_CARD = 1.2, 0.77


@dataclass(frozen=True)
class Presentation:
    """`is_asking` means that a lesson's card is shown, and has yet to give its answer."""

    is_projecting: bool
    has_card: bool
    is_asking: bool

    def height(self, usual: int) -> int:
        """The height in pixels of a picture that does not fill the window."""
        if self.is_projecting:
            return round(usual * _ON_A_PROJECTOR)
        if self.has_card:
            return round(usual * _UNDER_A_CARD)
        return usual


class Facts:
    """The numbers in the pictures on the screen, by name.

    They are read when they are asked for, since a run changes its picture without the page.
    """

    def __init__(self) -> None:
        self._sources: list[Callable[[], Mapping[str, str]]] = []

    def add(self, source: Callable[[], Mapping[str, str]]) -> None:
        self._sources.append(source)

    def read(self) -> dict[str, str]:
        return {name: fact for source in self._sources for name, fact in source().items()}
