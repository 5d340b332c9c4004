"""The links of `tests/released`, against the real server."""

from urllib.parse import parse_qsl

import pytest

from gcnviz.project.packed import unpacked
from tests.browser.light_client import light_client
from tests.browser.visitor import VIEWS
from tests.released.pinned import numbers_in, pinned

LINKS = pinned("links")
# A link keeps what it names, and the rest follows the current defaults. The racers of version 1
# had other heads and inputs, so these links show the same graphs and controls with other scores.
RACES = {"Race", "Race on another set", "Inside DiffPool"}


def as_numbers(facts):
    return {
        name: float(fact.replace(",", "").replace("−", "-").removesuffix("%"))
        for name, fact in facts.items()
    }


def test_every_view_has_a_pinned_link():
    assert {view for page, views in VIEWS.items() for view in views or [page]} <= {*LINKS}


@pytest.mark.parametrize("name", LINKS)
def test_a_version_1_link_shows_what_it_showed(address, name):
    then = LINKS[name]
    page, _, query = then["link"].partition("?")
    with light_client(address, page, query) as client:
        assert client.messages == []
        named, shown = dict(parse_qsl(query)), dict(parse_qsl(client.query))
        facts, signals = numbers_in(client.scenes(steps=3))
    if "drawing" in named:  # The address has it in today's format.
        one, other = (unpacked(each.pop("drawing")) for each in (named, shown))
        assert one.content_key == other.content_key
    assert shown == {key: value.replace("sum + dense", "sum") for key, value in named.items()}
    if name in RACES:
        assert {*facts} == {fact.replace("sum + dense", "sum") for fact in then["facts"]}
    else:
        assert as_numbers(facts) == pytest.approx(as_numbers(then["facts"]), rel=0.02, abs=1e-3)
    assert signals == pytest.approx(then["signals"], rel=1e-3)
