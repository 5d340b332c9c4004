"""Finding what a lesson names and the app does not have, before any student meets it."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from difflib import get_close_matches

from gcnviz.errors import UserError
from gcnviz.settings import SETTINGS
from gcnviz.sources.catalogue.entries import CATALOGUE
from gcnviz.ui.lessons.format import PLACEHOLDER, Lesson, Step, page_of, query_of
from gcnviz.ui.lessons.offers import NUMBERS, ONLY_IN_LINKS, Offer, offer_of
from gcnviz.ui.navigation import OF_A_LESSON, PAGES, migrated

_OF_ANY_LINK = (
    *("graph", "drawing", "node", "also", "places", "member", "contrast", "token", *OF_A_LESSON),
    *SETTINGS,
    *(f"beside.{name}" for name in SETTINGS),
)
_Cause = tuple[str, bool]
"""What is wrong, and whether that is fatal."""


@dataclass(frozen=True)
class Fault:
    """One that is not fatal only loses a part of a link or a text, and the lesson still opens."""

    place: str
    cause: str
    is_fatal: bool = True


def faults_in(lesson: Lesson) -> Iterator[Fault]:
    for number, step in enumerate(lesson.steps, 1):
        for cause, is_fatal in dict.fromkeys(_in_step(step)):
            yield Fault(f"step {number}", cause, is_fatal)


def _in_step(step: Step) -> Iterator[_Cause]:
    links = (step.link, step.answer_link or step.link)
    for link in links:
        yield from _in_link(link, has_own_graph=step.graph_file is not None)
    asked, answered = map(_offer_at, links)
    for texts, offer in ((step.ask, asked), (step.hint or {}, asked), (step.notice, answered)):
        for name in (name for text in texts.values() for name in PLACEHOLDER.findall(text)):
            if name not in NUMBERS or (offer and name not in offer.numbers):
                yield _lacks("number", name, offer.numbers if offer else ()), name not in NUMBERS
    hidden = [*step.hide, *step.hide_until_answer]
    if asked is None:
        if step.is_checked or hidden or step.controls or step.may_vary is not None:
            yield "it cannot be set up without its view", True
        return

    for name in step.numbers_checked:
        if name not in (numbers := {*asked.numbers} - {"node"}):
            yield _lacks("number", name, numbers), True
    for name, bounds in step.goal.items():
        if (name.endswith("_score") or name == "energy") and (bounds.at_least or 0) > 1:
            yield f"{name} never gets above 1; write a share as 0.9 or '90%'", True
    controls = [*({*asked.controls} - ONLY_IN_LINKS), *asked.buttons]
    if page_of(step.link) in ("train", "layers", "pooling", "compare"):
        controls += [*SETTINGS, *(option.label for option in SETTINGS.values())]
    panels = [*asked.panels, *(title.split()[0] for title in asked.panels)]
    yield from _unknown("control", step.controls, controls)
    yield from _unknown("panel or control", hidden, [*controls, *panels])
    for name in step.may_vary or []:
        if name not in (known := (*_OF_ANY_LINK, *asked.controls, *_parameters(step.link))):
            yield _lacks("setting or control", name, known), True


def _in_link(link: str, *, has_own_graph: bool) -> Iterator[_Cause]:
    if page_of(link) not in PAGES:
        yield f"there is no page {page_of(link)!r}", True
        return
    page, query = migrated(page_of(link), query_of(link))
    graph, offer = query.get("graph", ""), _offer_at(link)
    if graph and graph.lower() not in CATALOGUE:
        yield f"there is no graph {graph!r} in the catalogue", True
    if has_own_graph and (graph or "drawing" in query):
        yield "it has a graph_file, so its link cannot name a graph too", True
    if offer is None:
        yield f"{page.capitalize()} has no view {query['View']!r}", False
        return
    options = SETTINGS | (dict(CATALOGUE[graph.lower()].parameters) if _parameters(link) else {})
    for name, value in query.items():
        if name not in (known := (*_OF_ANY_LINK, *options, *offer.controls)):
            yield _lacks("setting or control", name, known), False
        elif name in options:
            try:
                options[name].parse(name, value)
            except UserError as error:
                yield str(error), False


def _offer_at(link: str) -> Offer | None:
    page, query = migrated(page_of(link), query_of(link))
    return offer_of(page, query.get("View", "")) if page in PAGES else None


def _parameters(link: str) -> Collection[str]:
    entry = CATALOGUE.get(query_of(link).get("graph", "").lower())
    return entry.parameters if entry else ()


def _unknown(kind: str, names: list[str], known: Collection[str]) -> Iterator[_Cause]:
    """Layer 2 and unit 3 count as known if Layer and unit are."""
    for name in names:
        if not {name.casefold(), name.rstrip("0123456789 ").casefold()} & {
            *map(str.casefold, known)
        }:
            yield _lacks(kind, name, known), True


def _lacks(kind: str, name: str, known: Collection[str]) -> str:
    near = get_close_matches(name, list(known), n=1, cutoff=0.7)
    return f"its view has no {kind} {name!r}" + (f" (perhaps {near[0]!r})" if near else "")
