"""Reading the files of lessons, and the graphs that lie beside them."""

import sys
import tomllib
from functools import cache
from pathlib import Path

from pydantic import ValidationError

from gcnviz.errors import UserError
from gcnviz.graphs.graph import Graph
from gcnviz.sources.files.file import File
from gcnviz.sources.source import Source
from gcnviz.ui.lessons.faults import Fault, faults_in
from gcnviz.ui.lessons.format import Lesson, Step, query_of
from gcnviz.ui.session.documents import Document

SHIPPED = Path(__file__).with_name("shipped")


def read_lessons(own: Path | None = None) -> dict[str, Lesson]:
    """By the names of their files. A lecturer's `own` come first, and replace ours of one name."""
    lessons = _in_folder(own) if own else {}
    if own and not lessons:
        raise UserError(f"There is no .toml lesson in {own}; check the folder.")
    return lessons | {
        name: each for name, each in _in_folder(SHIPPED).items() if name not in lessons
    }


def own_graph(step: Step) -> Document | None:
    return _document(step.graph_file, step.node_file) if step.graph_file else None


@cache
def _document(graph: Path, nodes: Path | None) -> Document:
    """It is read when the server starts, and all visitors share it."""
    return Document.of(Source(File.at(graph), File.at(nodes) if nodes else None), None)


def _in_folder(folder: Path) -> dict[str, Lesson]:
    """Every fault of every file is reported, so that a lecturer can mend them all at once."""
    lessons, sentences, must_stop = {}, [], False
    for path in sorted(folder.glob("[!.]*.[tT][oO][mM][lL]")):
        lesson, faults = _read(path)
        if lesson:
            lessons[path.stem] = lesson
        for fault in faults:
            place = ", ".join(filter(None, [path.name, fault.place]))
            sentences.append(f"{place}: {fault.cause.removesuffix('.')}.")
            must_stop = must_stop or fault.is_fatal
    if must_stop:
        raise UserError(" ".join(sentences))
    for sentence in sentences:
        print(sentence, file=sys.stderr)
    return lessons


def _read(path: Path) -> tuple[Lesson | None, list[Fault]]:
    try:
        content = tomllib.loads(File.at(path).content.decode("utf-8-sig"))
        lesson = Lesson.model_validate(content, context=path.parent)
    except UnicodeDecodeError:
        return None, [Fault("", "it is not UTF-8; save it in that encoding")]
    except tomllib.TOMLDecodeError as error:
        return None, [Fault("", f"it is not TOML: {error}")]
    except ValidationError as error:
        return None, [_in_the_format(each["loc"], each["msg"]) for each in error.errors()]
    faults = list(faults_in(lesson))
    for number, step in enumerate(lesson.steps, 1):
        try:
            _check_graph(step)
        except UserError as error:
            faults.append(Fault(f"step {number}", str(error)))
    return lesson, faults


def _check_graph(step: Step) -> None:
    document = own_graph(step)
    for link in (step.link, step.answer_link):
        node = query_of(link).get("node")
        if (
            document
            and isinstance(document.data, Graph)
            and node
            and node not in document.data.names
        ):
            raise UserError(f"{document.title} has no node {node!r}")


def _in_the_format(keys: tuple[int | str, ...], message: str) -> Fault:
    place, cause = list(map(str, keys)), message.removeprefix("Value error, ")
    if len(keys) > 1 and isinstance(keys[1], int):
        place[:2] = [f"step {keys[1] + 1}"]
    cause = cause.replace("Extra inputs are not permitted", "there is no such key")
    return Fault(", ".join(place), cause[0].lower() + cause[1:])
