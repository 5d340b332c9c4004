"""What a reader raises where a file has two sensible readings that give different graphs."""

from collections.abc import Mapping

from gcnviz.errors import UserError


class Question(UserError):  # noqa: N818
    """Upload shows the `doubt` with a button for each answer. Elsewhere it is a refusal.

    `answers` maps each value that `role` could be given to the words for that reading.
    """

    def __init__(self, doubt: str, role: str, answers: Mapping[str, str]) -> None:
        super().__init__(doubt, role, answers)
        self.doubt, self.role, self.answers = doubt, role, answers

    def __str__(self) -> str:
        ways = [
            repr(value) if words == value else f"{value!r} ({words})"
            for value, words in list(self.answers.items())[:8]
        ]
        return f"{self.doubt}; set {self.role} to {' or '.join(ways)}."
