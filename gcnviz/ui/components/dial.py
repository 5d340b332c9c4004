"""A slider inside the stage, which redraws its picture while it is dragged."""

from dataclasses import dataclass, field

from gcnviz.errors import UserError
from gcnviz.ui.components.controls import linked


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

        def written(position: int) -> str:
            return str(self.values[position])

        position = linked(self.position, self.start, parse, written, id=self.id)
        if position != self.position:
            self.position, self.revision = position, self.revision + 1
