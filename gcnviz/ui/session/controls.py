"""What a link asks a page's controls to show, and what they show. A control goes by its id."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Self, TypeVar

from gcnviz.errors import UserError

T = TypeVar("T")


@dataclass
class PendingControls:
    """The part of a link that can only be applied while the page is drawn.

    Attributes:
        values: what the link gives each control, as text.
        resets_others: whether the controls that it does not name go back to their defaults.
        starts_playing: whether a live view starts by itself.
        refusals: why parts of the link were left out.
    """

    values: dict[str, str] = field(default_factory=dict)
    resets_others: bool = False
    starts_playing: bool = False
    refusals: list[str] = field(default_factory=list)
    _applied: set[str] = field(default_factory=set)

    @classmethod
    def from_link(cls, values: Mapping[str, str], refusals: Iterable[str]) -> Self:
        return cls(dict(values), resets_others=True, refusals=list(refusals))

    def take(self, id: str, default: T, parse: Callable[[str], T]) -> T | None:
        """The value that a control has to take now, or None to leave it as the visitor has it."""
        # A click makes the page start again, and the link must not overrule that click.
        if id in self._applied:
            return None
        if self.resets_others:
            self._applied.add(id)
        if id in self.values:
            try:
                return parse(self.values.pop(id))
            except UserError as error:
                self.refusals.append(str(error))
                return None
        return default if self.resets_others else None

    def pass_over(self, id: str) -> None:
        """Leave a control as the visitor has it, whatever the link says."""
        self.values.pop(id, None)
        self._applied.add(id)

    def left_out(self) -> list[str]:
        """Once the page is drawn, the reason for each part of the link that has had no effect."""
        return self.refusals + [f"This view has no {id!r}." for id in self.values]


@dataclass
class ShownControls:
    """The controls on the screen, as a link would give them.

    Attributes:
        values: those that are not at their defaults, as text.
        usual: the defaults of them all.
        naming_data: those whose values are names from the data.
        naming_files: those whose values name a user's file, whichever data is open.
        columns: the node columns that they show.
    """

    values: dict[str, str] = field(default_factory=dict)
    usual: dict[str, str] = field(default_factory=dict)
    naming_data: set[str] = field(default_factory=set)
    naming_files: set[str] = field(default_factory=set)
    columns: set[str] = field(default_factory=set)
