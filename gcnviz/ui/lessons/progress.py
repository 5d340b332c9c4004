"""What a student has answered. Their browser keeps a copy, and they can hand in a sheet of it."""

import json
import time
from collections.abc import Mapping

import pandas as pd
from pydantic import BaseModel, ValidationError

from gcnviz.graphs.graph import digest
from gcnviz.sources.spreadsheets import table_bytes
from gcnviz.ui.lessons.format import PLACEHOLDER, Lesson, in_language
from gcnviz.ui.lessons.marking import Mark
from gcnviz.wording import yes_or_no


class Record(BaseModel, frozen=True):
    """One step's `answers`, up to the first that `is_right`, since it was `cleared_at` a time."""

    question: str = ""
    answers: tuple[str, ...] = ()
    is_right: bool = False
    saw_answer_first: bool = False
    is_passed: bool = False
    cleared_at: int = 0

    @property
    def is_begun(self) -> bool:
        return bool(self.answers) or self.is_passed

    def written(self) -> str:
        """As text that sorts after that of any earlier state of the record.

        So each tab and the browser can all keep the greater of two, and none loses an answer.
        """
        rank = f"{self.cleared_at:015}{self.is_right:d}{len(self.answers):06}{self.is_passed:d}"
        return f"{rank} {json.dumps(self.model_dump())}"

    @classmethod
    def read(cls, written: str) -> "Record":
        try:
            return cls.model_validate_json(written.partition(" ")[2])
        except ValidationError:
            return cls()


class Progress:
    """`stored` has each step's record, as it is written."""

    def __init__(self, lessons: Mapping[str, Lesson]) -> None:
        self._lessons = lessons
        self.stored: dict[str, str] = {}

    def _key(self, name: str, number: int) -> str:
        """A lecturer may give a new question the place of an old one."""
        step = self._lessons[name].steps[number - 1]
        question = (in_language(step.ask, "en"), step.right_choice, step.number, step.goal)
        return f"{name} {number} {digest(question)}"

    def of(self, name: str, number: int) -> Record:
        return Record.read(self.stored.get(self._key(name, number), ""))

    def _change(self, name: str, number: int, **changes: object) -> None:
        record = self.of(name, number).model_copy(update=changes)
        self.stored[self._key(name, number)] = record.written()

    def note_answer(self, name: str, number: int, mark: Mark, question: str) -> None:
        record = self.of(name, number)
        if not record.is_right:
            answers = (*record.answers, mark.answer)
            self._change(name, number, question=question, answers=answers, is_right=mark.is_right)

    def note_reveal(self, name: str, number: int) -> None:
        record = self.of(name, number)
        is_early = record.saw_answer_first or not record.is_right
        self._change(name, number, is_passed=True, saw_answer_first=is_early)

    def tally(self, name: str) -> tuple[int, int]:
        """How many of a lesson's questions have been answered rightly, and how many it has."""
        steps = enumerate(self._lessons[name].steps, 1)
        marks = [self.of(name, number).is_right for number, step in steps if step.is_checked]
        return sum(marks), len(marks)

    def is_done(self, name: str) -> bool:
        """Whether it was taken to its end, with every question right."""
        right, asked = self.tally(name)
        return right == asked and self.of(name, len(self._lessons[name].steps)).is_passed

    @property
    def has_begun(self) -> bool:
        return any(Record.read(each).is_begun for each in self.stored.values())

    def clear(self) -> None:
        blank = Record(cleared_at=time.time_ns() // 10**6)
        self.stored = dict.fromkeys(self.stored, blank.written())

    def merge(self, from_browser: Mapping[str, str]) -> None:
        for key, written in from_browser.items():
            self.stored[key] = max(written, self.stored.get(key, ""))

    def sheet(self, student: str, language: str) -> bytes:
        """A row for each question of each lesson that has been begun."""
        rows = []
        for name, lesson in self._lessons.items():
            records = [self.of(name, k + 1) for k in range(len(lesson.steps))]
            if not any(record.is_begun for record in records):
                continue
            for number, (step, record) in enumerate(zip(lesson.steps, records, strict=True), 1):
                if step.is_checked:
                    asked = record.question or in_language(step.ask, language)
                    question = PLACEHOLDER.sub("…", asked).replace("**", "")
                    rows.append((student, name, number, question, *_outcome(record)))
        columns = ["student", "lesson", "step", "question", "answer", "right", "tries"]
        columns += ["earlier answers", "saw the answer first"]
        return table_bytes(pd.DataFrame(rows, columns=columns))


def _outcome(record: Record) -> tuple[str, str, int, str, str]:
    *earlier, last = record.answers or [""]
    right, saw = yes_or_no(record.is_right), yes_or_no(record.saw_answer_first)
    return last, right if record.answers else "", len(record.answers), " | ".join(earlier), saw
