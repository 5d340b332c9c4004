"""A value that the user may set, with what a widget or the command line needs to know of it."""

from collections.abc import Collection
from dataclasses import dataclass, field
from enum import StrEnum

from gcnviz.errors import UserError

Value = bool | int | float | str

TRUTH = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


@dataclass(frozen=True)
class Option:
    """Its type is the type of its default. Text may be limited to the names `among` some."""

    label: str
    default: Value
    low: float = 0
    high: float = 0
    help: str = ""
    zero_means: str = ""
    among: Collection[str] = field(default=(), compare=False)

    @property
    def choices(self) -> list[str]:
        """Its possible values, if it is a choice among some."""
        return list(type(self.default) if isinstance(self.default, StrEnum) else self.among)

    @property
    def allowed(self) -> str:
        if self.choices:
            return "one of " + ", ".join(self.choices)
        if isinstance(self.default, bool):
            return "yes or no"
        noun = "a whole number" if isinstance(self.default, int) else "a number"
        return f"{noun} from {self.low:,} to {self.high:,}"

    def parse(self, name: str, given: Value) -> Value:
        """Return `given`, which may be text, as a valid value of this option."""
        kind, text = type(self.default), str(given).strip().lower()
        if kind is str and not self.among:
            return str(given)
        value: Value | None
        if kind is bool:
            value = TRUTH.get(text)
        elif kind in (int, float):
            value = self._number(text)
        else:
            value = kind(text) if text in self.choices else None
        if value is None:
            raise UserError(f"{name} must be {self.allowed}, not {str(given)!r}.")
        return value

    def _number(self, text: str) -> float | None:
        try:
            number = int(text) if isinstance(self.default, int) else float(text)
        except ValueError:
            return None
        return number if self.low <= number <= self.high else None
