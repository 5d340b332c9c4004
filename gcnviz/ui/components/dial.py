"""A slider inside the stage, which redraws its picture while it is dragged."""

from dataclasses import dataclass, field

from gcnviz.errors import UserError
from gcnviz.ui.session.state import pending_controls, shown_controls


@dataclass(eq=False)
class Dial:
    """A slider over `values`, at a `position` among them. Links name it by its `id`.

    `revision` changes when Python has moved it, so that the browser lets go of its own position.
    """

    label: str
    values: list[int]
    start: int
    id: str = field(kw_only=True)
    position: int = field(init=False)
    revision: int = 0

    def __post_init__(self) -> None:
        self.position = self.start

    def link(self) -> None:
        """Take any value that a link asks for, and say which it has."""

        def parse(text: str) -> int:
            if text.strip() not in (written := [str(value) for value in self.values]):
                raise UserError(f"{self.label} cannot be {text!r} here.")
            return written.index(text.strip())

        if (from_link := pending_controls().take(self.id, self.start, parse)) is not None:
            self.position, self.revision = from_link, self.revision + 1
        if self.position != self.start:
            shown_controls().values[self.id] = str(self.values[self.position])
