"""The controls and the numbers of the view on the screen, by name, for links and for lessons."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TypeVar

from gcnviz.errors import UserError

T = TypeVar("T")
Facts = Mapping[str, str]


@dataclass
class Board:
    """A control is known by its label.

    Attributes:
        wishes: what a link asks controls to show, as text, until the page has been drawn.
        is_fresh: whether the other controls go back to their defaults, for as long.
        settled: the controls that have been given their value since then.
        starts_playing: whether a live view starts by itself, for as long.
        has_card, is_asking: whether a lesson is above the page, and has yet to give its answer.
        shown: the controls of this drawing of the page that are not at their defaults.
        naming_data, columns_shown: the controls whose values are names from the data, and the
            columns that they show.
        fact_sources: each gives numbers that a picture shows at the moment when it is called.
        refusals: why some wishes could not be met.
    """

    wishes: dict[str, str] = field(default_factory=dict)
    is_fresh: bool = False
    settled: set[str] = field(default_factory=set)
    starts_playing: bool = False
    has_card: bool = False
    is_asking: bool = False
    is_projecting: bool = False
    shown: dict[str, str] = field(default_factory=dict)
    naming_data: set[str] = field(default_factory=set)
    columns_shown: set[str] = field(default_factory=set)
    fact_sources: list[Callable[[], Facts]] = field(default_factory=list)
    refusals: list[str] = field(default_factory=list)

    def wish_for(self, label: str, default: T, parse: Callable[[str], T]) -> T | None:
        """The value that a control has to take now, or None to leave it as the visitor has it."""
        # A click can cut the drawing short, and must then neither be overruled nor reset the rest.
        if label in self.settled:
            return None
        if self.is_fresh:
            self.settled.add(label)
        if label in self.wishes:
            try:
                return parse(self.wishes.pop(label))
            except UserError as error:
                self.refusals.append(str(error))
        return default if self.is_fresh else None

    def facts(self) -> dict[str, str]:
        return {name: fact for source in self.fact_sources for name, fact in source().items()}

    def height(self, usual: int) -> int:
        """Pictures of a fixed height make room for a lesson's card, but not on a projector."""
        return round(usual * (1.2 if self.is_projecting else 0.77 if self.has_card else 1))

    def begin(self, *, has_card: bool, is_asking: bool) -> None:
        self.has_card, self.is_asking = has_card, has_card and is_asking
        self.shown, self.fact_sources = {}, []
        self.naming_data, self.columns_shown = set(), set()

    def finish(self) -> list[str]:
        """Forget the wishes, and return the reasons for those that were not met."""
        reasons = self.refusals + [f"This view has no {label!r}." for label in self.wishes]
        self.wishes, self.refusals, self.is_fresh, self.starts_playing = {}, [], False, False
        self.settled = set()
        return reasons
