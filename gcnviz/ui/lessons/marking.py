"""Whether an answer is right, by a step's key and the numbers that its view shows."""

from collections.abc import Mapping
from dataclasses import dataclass

from gcnviz.ui.lessons.format import Step, as_number, in_language

_ROUNDING = 1e-12


@dataclass(frozen=True)
class Mark:
    """An answer as it goes on the student's sheet."""

    answer: str
    is_right: bool


def of_choice(step: Step, place: int, language: str) -> Mark:
    """`place` counts from 1."""
    return Mark(in_language(step.choices, language)[place - 1], place == step.right_choice)


def of_number(step: Step, typed: str, facts: Mapping[str, str]) -> Mark | None:
    """None if it cannot be marked: it is no number, or the view does not have the right one."""
    written = facts.get(str(step.number), str(step.number))
    given, right = as_number(typed), as_number(written)
    if given is None or right is None:
        return None
    # For 93%, one student types 0.93 and another 93.
    readings = [given, given / 100] if written.endswith("%") and "%" not in typed else [given]
    gap = min(abs(reading - right) for reading in readings)
    return Mark(typed.strip(), gap <= step.tolerance + _ROUNDING * abs(right))


def of_goal(step: Step, facts: Mapping[str, str]) -> Mark | None:
    """None if the view lacks one of the numbers. One that is blank as yet does not meet it."""
    if step.goal.keys() - facts.keys():
        return None
    numbers = {name: as_number(facts[name]) for name in step.goal}
    is_met = all(x is not None and step.goal[name].hold_for(x) for name, x in numbers.items())
    return Mark(", ".join(f"{name.replace('_', ' ')} {facts[name]}" for name in numbers), is_met)
