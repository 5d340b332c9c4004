"""Every view on every kind of graph, against the real server.

PubMed would be downloaded, so `tests/sources/test_benchmarks.py` opens it against a local site.
"""

from urllib.parse import urlencode

import pytest

from gcnviz.graphs import edits
from gcnviz.graphs.layout import laid_out
from gcnviz.project.packed import packed
from gcnviz.sources.catalogue.entries import CATALOGUE
from tests.browser.light_client import light_client
from tests.browser.visitor import VIEWS
from tests.examples import path

RACES = {"Race", "Inside a pooling"}
TRAINING = {"Train", *VIEWS["Layers"]}


def sweep(address, link, left_out=()):
    """Open each view and take one step in it. Return the messages of those that draw nothing."""
    refused = {}
    for page, views in VIEWS.items():
        for view in (each for each in views or [page] if each not in left_out):
            query = urlencode(link | ({"View": view} if views else {}))
            with light_client(address, page.lower() * (page != "Train"), query) as client:
                if not client.has_picture:
                    (refused[view],) = client.messages
                    continue
                assert client.messages == [], view
                if client.feed:
                    assert client.frame(action="step")["scene"], view
    return refused


@pytest.mark.parametrize("name", [name for name in CATALOGUE if name != "pubmed"])
def test_every_view_draws_every_catalogue_entry(address, name, request):
    entry = CATALOGUE[name]
    if entry.is_download:
        request.getfixturevalue("data_dir")
    # A single graph takes no part in a race, and a set has two views of its layers.
    left_out = {"By hand", *(("Units", "Arithmetic", "Depth") if entry.is_set else RACES)}
    if name == "dd":  # Its race takes a minute to set up, and is that of PROTEINS but for its size.
        left_out |= RACES
    fewer = {"graphs": 40} if "graphs" in entry.parameters else {}
    assert sweep(address, {"graph": name} | fewer, left_out) == {}


def test_a_blank_graph_is_told_what_each_view_lacks(address):
    refused = sweep(address, {"drawing": packed(edits.blank())}, RACES)
    assert {*VIEWS["Spectrum"], *VIEWS["Filters"], *TRAINING, "Shuffle", "On my graph"} == {
        *refused
    }
    assert all("no nodes" in each or "no edges" in each for each in refused.values())


def test_one_node_has_a_spectrum_and_nothing_to_train(address):
    refused = sweep(address, {"graph": "path", "nodes": 1}, RACES)
    assert {*TRAINING, "On my graph"} == {*refused}
    assert all("no edges" in each for each in refused.values())


def test_an_unlabelled_graph_is_asked_for_labels_and_can_predict_links(address):
    link = {"drawing": packed(laid_out(path(20)))}
    refused = sweep(address, link, RACES)
    assert {*refused} == TRAINING
    assert all("no class labels" in each for each in refused.values())
    assert sweep(address, link | {"task": "link-prediction"}, RACES) == {}
