"""What a lesson is made of. docs/teaching.md describes the format."""

import re
from collections.abc import Mapping
from fractions import Fraction
from pathlib import Path
from typing import Annotated, Any, Self
from urllib.parse import parse_qsl, urlsplit

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    Field,
    FiniteFloat,
    ValidationInfo,
    model_validator,
)

PLACEHOLDER = re.compile(r"\{\{\s*([\w-]+)\s*\}\}")
_IN_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d*)?")
_A_NUMBER = re.compile(r"[-+]?[\d.]{1,30}(e[-+]?\d{1,2}|/\d{1,30})?")


def as_number(text: str) -> float | None:
    """Read a number as a view writes it or a student types it: 1,250, −0.5, 0,5, 7/3 or 90%."""
    text = re.sub(r"\s*([-/%])\s*", r"\1", text.strip().lower().replace("−", "-"))
    digits = text.removesuffix("%")
    digits = digits.replace(",", "" if _IN_THOUSANDS.fullmatch(digits) else ".")
    if not _A_NUMBER.fullmatch(digits):
        return None
    try:
        return float(Fraction(digits) / (100 if text.endswith("%") else 1))
    except (ValueError, ZeroDivisionError):
        return None


def page_of(link: str) -> str:
    return urlsplit(link).path.rpartition("/")[2].lower() or "train"


def query_of(link: str) -> dict[str, str]:
    return dict(parse_qsl(urlsplit(link).query))


def in_language(text: Mapping[str, Any], language: str) -> Any:
    return text.get(language) or next(iter(text.values()))


def _by_language(given: Any) -> Any:
    return given if isinstance(given, dict) else {"en": given}


def _read_if_a_number(given: Any) -> Any:
    number = as_number(given) if isinstance(given, str) else None
    return given if number is None else number


def _is_an_address(link: str) -> str:
    urlsplit(link)
    return link


def _beside_the_lesson(name: Path, info: ValidationInfo) -> Path:
    """A lesson is shown to every visitor, so it may not reach for the machine's other files."""
    folder = info.context
    assert isinstance(folder, Path)
    path = (folder / name).resolve()
    if not path.is_relative_to(folder.resolve()):
        raise ValueError(f"{name} is not in the lesson's folder")
    if not path.is_file():
        raise ValueError(f"there is no file {name} beside the lesson")
    return path


Text = Annotated[dict[str, str], Field(min_length=1), BeforeValidator(_by_language)]
Choice = Annotated[str, Field(coerce_numbers_to_str=True)]
Choices = Annotated[dict[str, list[Choice]], BeforeValidator(_by_language)]
Number = Annotated[FiniteFloat, BeforeValidator(_read_if_a_number)]
Link = Annotated[str, AfterValidator(_is_an_address)]
FileBeside = Annotated[Path, AfterValidator(_beside_the_lesson)]


class Bounds(BaseModel, extra="forbid", frozen=True):
    at_least: Number | None = None
    at_most: Number | None = None

    @model_validator(mode="after")
    def _can_be_missed_and_met(self) -> Self:
        if self.at_least is None and self.at_most is None:
            raise ValueError("give at_least or at_most")
        if self.at_least is not None and not self.hold_for(self.at_least):
            raise ValueError("at_least is above at_most")
        return self

    def hold_for(self, number: float) -> bool:
        is_enough = self.at_least is None or number >= self.at_least
        return is_enough and (self.at_most is None or number <= self.at_most)


class Step(BaseModel, extra="forbid", frozen=True):
    link: Link
    ask: Text
    notice: Text
    play: bool = False
    answer_plays: bool = False
    answer_link: Link = ""
    may_vary: list[str] | None = None
    graph_file: FileBeside | None = None
    node_file: FileBeside | None = None

    choices: Choices = {}
    right_choice: int = 0
    number: FiniteFloat | str | None = None
    tolerance: Annotated[Number, Field(ge=0)] = 0
    goal: dict[str, Bounds] = {}
    hint: Text | None = None

    controls: list[str] = []
    hide: list[str] = []
    hide_until_answer: list[str] = []

    @model_validator(mode="after")
    def _asks_one_thing(self) -> Self:
        if sum([bool(self.choices), self.number is not None, bool(self.goal)]) > 1:
            raise ValueError("give only one of choices, number and goal")
        counts = {len(options) for options in self.choices.values()}
        if len(counts) > 1:
            raise ValueError("the languages have different numbers of choices")
        if (counts or self.right_choice) and not 1 <= self.right_choice <= max(counts, default=0):
            raise ValueError("right_choice has to be the place of one of the choices, from 1")
        if self.node_file and not self.graph_file:
            raise ValueError("a node_file needs a graph_file")
        return self

    @property
    def is_checked(self) -> bool:
        return bool(self.choices or self.goal) or self.number is not None

    @property
    def numbers_checked(self) -> list[str]:
        """The names of the view's numbers that an answer is held against."""
        if isinstance(self.number, str) and as_number(self.number) is None:
            return [self.number]
        return list(self.goal)

    @property
    def named_controls(self) -> list[str]:
        """Those that the card holds: the listed ones, and any that the question has in bold."""
        bold = [name for text in self.ask.values() for name in re.findall(r"\*\*(.+?)\*\*", text)]
        return [*self.controls, *bold]


class Lesson(BaseModel, extra="forbid", frozen=True):
    title: Text
    steps: Annotated[list[Step], Field(min_length=1)]
