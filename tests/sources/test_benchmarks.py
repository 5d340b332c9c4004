"""The downloader, against a server on this machine, and what the downloads hold."""

import hashlib
import pickle
import shutil
import socket
import threading
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest

from gcnviz.errors import UserError
from gcnviz.graphs.columns import classes_of
from gcnviz.sources.catalogue import planetoid, tu
from gcnviz.sources.catalogue.downloads import Remote, cache_dir, fetch
from gcnviz.sources.catalogue.entries import CATALOGUE

CONTENT = b"published bytes"
CHECKSUM = hashlib.sha256(CONTENT).hexdigest()


@pytest.fixture
def site(tmp_path):
    """A folder, and the address at which it is served."""
    folder = tmp_path / "site"
    folder.mkdir()
    server = ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)
    )
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield folder, f"http://127.0.0.1:{server.server_port}"
    server.shutdown()
    server.server_close()


def test_a_download_is_cached(site):
    folder, address = site
    (folder / "file").write_bytes(CONTENT)
    remote = Remote("set/file", f"{address}/file", CHECKSUM)
    fetch(remote, None)
    (folder / "file").unlink()
    assert fetch(remote, None).read_bytes() == CONTENT


def test_a_cache_that_cannot_be_written_is_not_called_a_failed_download(site, monkeypatch):
    folder, address = site
    (folder / "file").write_bytes(CONTENT)
    monkeypatch.setenv("GCNVIZ_CACHE_DIR", str(folder / "file" / "cache"))
    with pytest.raises(UserError, match=r"cache .* cannot be written to; set GCNVIZ_CACHE_DIR"):
        fetch(Remote("set/file", f"{address}/file", CHECKSUM), None)


def test_a_download_with_the_wrong_checksum_is_not_kept(site):
    folder, address = site
    (folder / "file").write_bytes(b"something else")
    with pytest.raises(UserError, match="failed its checksum"):
        fetch(Remote("set/file", f"{address}/file", CHECKSUM), None)
    assert not list((cache_dir() / "set").iterdir())


def test_without_a_network_the_message_says_how_to_supply_the_file():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{deaf.getsockname()[1]}/file"
        with pytest.raises(UserError, match=f"save {url} as set/file .* --data-dir"):
            fetch(Remote("set/file", url, CHECKSUM), None)


def test_the_data_folder_comes_before_the_web_and_is_checked(site, tmp_path):
    remote = Remote("file", f"{site[1]}/absent", CHECKSUM)
    (tmp_path / "file").write_bytes(CONTENT)
    assert fetch(remote, tmp_path) == tmp_path / "file"
    (tmp_path / "file").write_bytes(b"damaged")
    with pytest.raises(UserError, match="not the published file"):
        fetch(remote, tmp_path)


def test_a_pickle_that_names_another_global_is_refused(tmp_path):
    (tmp_path / "part").write_bytes(pickle.dumps(len, protocol=2))
    with pytest.raises(UserError, match=r"asks for __builtin__\.len"):
        planetoid.unpickle(tmp_path / "part")


def test_cora_downloads_with_its_published_counts_and_split(site, data_dir, monkeypatch):
    folder, address = site
    for file in (data_dir / "planetoid").glob("ind.cora.*"):
        shutil.copyfile(file, folder / file.name)
    monkeypatch.setattr(planetoid, "SITE", address)
    cora = CATALOGUE["cora"].load({})
    assert (cora.node_count, cora.edge_count, cora.features.shape[1]) == (2708, 5278, 1433)
    parts = cora.nodes["split"].value_counts().to_dict()
    assert parts == {"train": 140, "validation": 500, "test": 1000}
    codes = classes_of(cora.nodes, cora.target).codes
    assert np.bincount(codes).tolist() == [351, 217, 418, 818, 426, 298, 180]
    assert np.mean(codes[cora.pairs[:, 0]] == codes[cora.pairs[:, 1]]) == pytest.approx(
        0.81, abs=0.005
    )


def test_citeseer_keeps_fifteen_empty_nodes_out_of_every_split(data_dir):
    citeseer = CATALOGUE["citeseer"].load({}, data_dir)
    assert (citeseer.node_count, citeseer.edge_count, citeseer.self_loops) == (3327, 4552, 124)
    empty = citeseer.nodes[citeseer.features.sum(axis=1) == 0]
    assert len(empty) == 15
    assert empty.isna().all(axis=None)


def test_mutag_is_the_same_downloaded_as_unpacked(site, data_dir, monkeypatch):
    folder, address = site
    shutil.make_archive(str(folder / "MUTAG"), "zip", data_dir / "tu", "MUTAG")
    monkeypatch.setattr(tu, "SITE", address)
    downloaded = CATALOGUE["mutag"].load({})
    assert downloaded.content_key == CATALOGUE["mutag"].load({}, data_dir).content_key
    assert (len(downloaded), np.diff(downloaded.offsets).max()) == (188, 28)
    assert downloaded.member(0).nodes["atom"].value_counts()[["C", "N", "O"]].tolist() == [14, 1, 2]


def test_a_download_that_is_no_archive_is_not_kept(site, monkeypatch):
    folder, address = site
    (folder / "MUTAG.zip").write_text("<html>Please log in</html>")
    monkeypatch.setattr(tu, "SITE", address)
    with pytest.raises(UserError, match="does not hold the published 188 graphs"):
        CATALOGUE["mutag"].load({})
    assert not (cache_dir() / "tu/MUTAG.zip").exists()


def test_a_set_with_other_counts_than_published_is_refused(data_dir):
    with pytest.raises(UserError, match="does not hold the published 189 graphs"):
        replace(tu.MUTAG, counts=(189, 3371, 3721)).load(data_dir)


def test_minnesota_has_its_roads_and_coordinates(data_dir):
    roads = CATALOGUE["minnesota"].load({}, data_dir)
    assert (roads.node_count, roads.edge_count, len(roads.components)) == (2642, 3303, 2)
    assert np.count_nonzero(roads.weights == 2) == 4
    assert 43 < roads.positions[:, 1].min() < roads.positions[:, 1].max() < 49.5


@pytest.mark.parametrize(
    ("name", "counts"),
    [
        ("texas", (183, 279, 16)),
        ("wisconsin", (251, 450, 16)),
        ("chameleon", (2277, 31371, 50)),
        ("bitcoin-alpha", (3783, 14124, 0)),
        ("bitcoin-otc", (5881, 21492, 0)),
    ],
)
def test_web_graphs_have_their_published_counts(data_dir, name, counts):
    graph = CATALOGUE[name].load({}, data_dir)
    assert (graph.node_count, graph.edge_count, graph.self_loops) == counts


def test_a_blank_sign_leaves_a_bitcoin_edge_without_a_class(data_dir):
    signs = CATALOGUE["bitcoin-alpha"].load({}, data_dir).edges["sign"].fillna("blank")
    assert signs.value_counts().to_dict() == {"positive": 12769, "negative": 1312, "blank": 43}


def test_an_incomplete_pubmed_names_the_missing_part(site, data_dir, monkeypatch):
    if (data_dir / "planetoid/ind.pubmed.allx").exists():
        pytest.skip("this copy of PubMed is complete")
    monkeypatch.setattr(planetoid, "SITE", site[1])
    with pytest.raises(
        UserError, match=r"is incomplete, and ind\.pubmed\.allx could not be downloaded"
    ):
        CATALOGUE["pubmed"].load({}, data_dir)
