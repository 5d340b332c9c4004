"""What every visitor starts from."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from gcnviz.settings import Settings
from gcnviz.sources.source import Source
from gcnviz.ui.lessons.files import read_lessons
from gcnviz.ui.lessons.format import Lesson
from gcnviz.ui.session.documents import Document


@dataclass(frozen=True)
class Launch:
    document: Document
    settings: Settings
    data_dir: Path | None
    lessons: Mapping[str, Lesson]

    @property
    def shows_a_file(self) -> bool:
        steps = (step for lesson in self.lessons.values() for step in lesson.steps)
        return self.document.is_private or any(step.graph_file for step in steps)

    @classmethod
    def of(cls, source: Source, data_dir: Path | None, lessons: Path | None = None) -> Self:
        document = Document.of(source, data_dir)
        settings = source.settings(document.data, document.defaults)
        return cls(document, settings, data_dir, read_lessons(lessons))
