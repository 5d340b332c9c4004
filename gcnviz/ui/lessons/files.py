"""Reading lessons, whose format docs/teaching.md describes."""

import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import parse_qsl, urlsplit

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, ValidationError

from gcnviz.errors import UserError
from gcnviz.settings.poolings import POOLINGS
from gcnviz.sources.catalogue.entries import CATALOGUE
from gcnviz.sources.files.file import File
from gcnviz.ui.navigation import PAGES

SHIPPED = Path(__file__).with_name("shipped")
PLACEHOLDER = re.compile(r"\{\{\s*(\w+)\s*\}\}")
FACTS = {
    *("nodes", "edges", "components", "min_degree", "max_degree", "stencil_fits", "change"),
    *("k", "eigenvalue", "sign_changes", "cut_edges", "m", "energy", "order", "reach", "error"),
    *("depth", "norm", "parameters", "epoch", "labels", "layer", "link_loss", "clusters_in_use"),
    *("first_energy", "last_energy", "first_rank", "last_rank", "pooled_1", "pooled_2"),
    *(f"{name}_score" for name in ("train", "validation", "test", "mlp", *POOLINGS)),
}


def _by_language(given: Any) -> Any:
    return {"en": given} if isinstance(given, str) else given


def _with_known_facts(texts: dict[str, str]) -> dict[str, str]:
    if unknown := {name for text in texts.values() for name in PLACEHOLDER.findall(text)} - FACTS:
        raise ValueError(f"no view has a number called {min(unknown)!r}")
    return texts


def page_of(link: str) -> str:
    return urlsplit(link).path.rpartition("/")[2].lower() or "train"


def query_of(link: str) -> dict[str, str]:
    return dict(parse_qsl(urlsplit(link).query))


def _to_a_page(link: str) -> str:
    if page_of(link) not in PAGES:
        raise ValueError(f"there is no page {page_of(link)!r}")
    graph = query_of(link).get("graph")
    if graph and graph.lower() not in CATALOGUE:
        raise ValueError(f"there is no graph {graph!r} in the catalogue")
    return link


Link = Annotated[str, AfterValidator(_to_a_page)]
Text = Annotated[
    dict[str, str],
    Field(min_length=1),
    BeforeValidator(_by_language),
    AfterValidator(_with_known_facts),
]


class Step(BaseModel, extra="forbid", frozen=True):
    link: Link
    ask: Text
    notice: Text
    play: bool = False
    answer_plays: bool = False
    answer_link: Link = ""


class Lesson(BaseModel, extra="forbid", frozen=True):
    title: Text
    steps: Annotated[list[Step], Field(min_length=1)]


def in_language(text: Mapping[str, str], language: str) -> str:
    return text.get(language) or next(iter(text.values()))


def read_lessons(own: Path | None = None) -> dict[str, Lesson]:
    """By the names of their files. A lecturer's `own` come first, and replace ours of one name."""
    lessons = _in_folder(own) if own else {}
    if own and not lessons:
        raise UserError(f"There is no .toml lesson in {own}; check the folder.")
    return lessons | {
        name: each for name, each in _in_folder(SHIPPED).items() if name not in lessons
    }


def _in_folder(folder: Path) -> dict[str, Lesson]:
    paths = sorted(folder.glob("[!.]*.[tT][oO][mM][lL]"))
    return {path.stem: _read(File.at(path)) for path in paths}


def _read(file: File) -> Lesson:
    try:
        return Lesson.model_validate(tomllib.loads(file.content.decode("utf-8-sig")))
    except UnicodeDecodeError:
        raise file.error("is not UTF-8; save it in that encoding") from None
    except tomllib.TOMLDecodeError as error:
        raise file.error(f"is not TOML: {error}") from None
    except ValidationError as error:
        fault = error.errors()[0]
        place = " ".join(str(part + 1 if isinstance(part, int) else part) for part in fault["loc"])
        cause = fault["msg"].removeprefix("Value error, ")
        raise file.error(f"has a fault at {place}: {cause[0].lower()}{cause[1:]}") from None
