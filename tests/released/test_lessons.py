from gcnviz.sources.source import Source
from gcnviz.ui.lessons.course import Course
from gcnviz.ui.lessons.files import read_lessons
from gcnviz.ui.session.documents import Document
from gcnviz.ui.session.workspace import Workspace
from tests.released.pinned import VERSION_1


def test_a_lesson_file_opens_and_sets_up_each_step_and_answer():
    workspace = Workspace(Document.of(Source("karate"), None))
    course = Course(read_lessons(VERSION_1), workspace)
    for number in (1, 2, 3):
        course.go("lesson", number)
        course.reveal()
        assert (course.destination, course.pending.refusals) == ("pooling", [])
    assert (workspace.document.title, workspace.settings.eigenvectors) == ("regions", 0)
