"""Why a visitor's last action was refused."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from gcnviz.errors import UserError


@dataclass
class Notices:
    """`problem` is shown once, at the top of the page."""

    problem: str = ""

    @contextmanager
    def attempt(self, on_refusal: Callable[[], None] = lambda: None) -> Iterator[None]:
        """If the action is refused, keep the reason for the page."""
        try:
            yield
        except UserError as error:
            self.problem = str(error)
            on_refusal()
