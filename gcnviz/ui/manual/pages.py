"""The routes of the manual: its Markdown as web pages, its pictures, and the glossary as data."""

import re
from dataclasses import asdict
from functools import cache
from itertools import pairwise
from pathlib import Path

from jinja2 import Environment, FileSystemLoader
from markdown_it import MarkdownIt
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from gcnviz.ui.manual import ADDRESS, DOCS, glossary

CONTENTS = (
    *("tutorial", "tables", "pages", "glossary", "teaching", "mathematics", "data", "files"),
    *("project-files", "command-line", "python", "debugging", "benchmarks", "architecture"),
)
_MARKDOWN = MarkdownIt("commonmark").enable("table")


@cache
def page(name: str) -> str:
    tokens = _MARKDOWN.parse(_source(name))
    for token, following in pairwise(tokens):
        if token.type == "heading_open":
            token.attrSet("id", _anchor(following.content))
    templates = Environment(loader=FileSystemLoader(Path(__file__).parent), autoescape=True)
    return templates.get_template("page.html").render(
        name=name,
        titles={each: _source(each).partition("\n")[0].removeprefix("# ") for each in CONTENTS},
        body=_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {}),
    )


def _source(name: str) -> str:
    return (DOCS / f"{name}.md").read_text("utf-8")


def _anchor(heading: str) -> str:
    """As code hosts make them, so that the same links work there."""
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


def _page(request: Request) -> Response:
    name = request.path_params["name"]
    return HTMLResponse(page(name)) if name in CONTENTS else Response(status_code=404)


def _glossary(_: Request) -> Response:
    terms, symbols = (list(map(asdict, each)) for each in (glossary.TERMS, glossary.SYMBOLS))
    return JSONResponse({"pattern": glossary.PATTERN, "terms": terms, "symbols": symbols})


MANUAL_ROUTES: list[BaseRoute] = [
    Route(f"/{ADDRESS}/{{name}}.md", _page),
    Route(f"/{ADDRESS}/glossary.json", _glossary),
    Mount(f"/{ADDRESS}/pictures", StaticFiles(directory=DOCS / "pictures")),
]
