import gzip
import re

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gcnviz.errors import UserError
from gcnviz.project.file import reading_of
from gcnviz.sources.files.file import File
from gcnviz.sources.files.formats.arrays.npy import array_bytes
from gcnviz.sources.preview import preview
from gcnviz.sources.source import Source
from gcnviz.sources.writers import WRITERS
from tests.sources import samples
from tests.sources.samples import CLEAN, NODES, as_bytes, read, source_of, unzipped, zipped

EXPORTED = read(CLEAN, nodes=NODES)
FILES = {
    "e.csv": CLEAN,
    "m.csv": ",a,b,c\na,0,1.5,1\nb,1.5,0,2\nc,1,2,0\n",
    "e.csv.gz": gzip.compress(CLEAN.encode(), mtime=0),
    "g.graphml": samples.GRAPHML,
    "g.gexf": samples.GEXF,
    "g.gml": samples.GML,
    "g.net": samples.PAJEK,
    "g.dot": samples.DOT,
    "g.sif": "a\tpp\tb\tc\nb\tpd\tc\n",
    "g.json": samples.D3_BY_PLACE,
    "g.cyjs": samples.CYTOSCAPE,
    "m.mtx": samples.MATRIX_MARKET,
    "m.npz": samples.sparse_npz(),
    "e.parquet": pd.DataFrame({"from": ["a", "b"], "to": ["b", "c"]}).to_parquet(),
    "export.graphml": WRITERS["GraphML"].write(EXPORTED),
}
# A zip's checksums would catch any damage to the whole, so its members are damaged instead.
ARCHIVES = {
    "b.xlsx": unzipped(samples.workbook(Edges=samples.EDGE_ROWS, Nodes=samples.NODE_ROWS)),
    "m.npz": unzipped(samples.sparse_npz()),
    "export.zip": unzipped(WRITERS["CSV"].write(EXPORTED)),
    "tables.zip": {"edges.csv": CLEAN, "nodes.csv": NODES},
    "linqs.zip": {"t.cites": "1 2\n2 3\n", "t.content": "1 0 1 a\n2 1 1 b\n3 1 0 a\n"},
    "tu.zip": {"T_A.txt": "1, 2\n3, 4\n", "T_graph_indicator.txt": "1\n1\n2\n2\n"},
    "ogb.zip": samples.OGB,
}
_SYNTAX = [b'"', b"\n", b",", b"-", b"9" * 12, b"[", b"{", b"<", b"*", b"\t", b"inf", b"null"]


def damaged(data, content):
    """Cut the content short, or put other bytes in the place of some."""
    content = as_bytes(content)
    start = data.draw(st.integers(0, len(content)))
    stop = data.draw(st.integers(start, start + 8) | st.just(len(content)))
    return (
        content[:start]
        + data.draw(st.binary(max_size=3) | st.sampled_from(_SYNTAX))
        + content[stop:]
    )


def assert_a_graph_or_one_sentence(source):
    try:
        data = source.load()
    except UserError as error:
        outcome = str(error)
    else:
        outcome = getattr(data, "union", data)
    if isinstance(outcome, str):
        assert "\n" not in outcome
        assert outcome.endswith(".")
    else:
        assert outcome.nodes.index.is_unique
        assert outcome.adjacency.shape[0] == outcome.node_count > 0
        assert ((outcome.weights != 0) & (abs(outcome.weights) < float("inf"))).all()


@pytest.mark.parametrize("name", FILES)
@settings(max_examples=20)
@given(st.data())
def test_a_damaged_file_gives_a_graph_or_our_own_error(name, data):
    assert_a_graph_or_one_sentence(source_of(damaged(data, FILES[name]), name))


@pytest.mark.parametrize("name", ARCHIVES)
@settings(max_examples=15)
@given(st.data())
def test_a_damaged_member_gives_a_graph_or_our_own_error(name, data):
    members = ARCHIVES[name]
    member = data.draw(st.sampled_from(sorted(members)))
    content = zipped(members | {member: damaged(data, members[member])})
    assert_a_graph_or_one_sentence(source_of(content, name))


@settings(max_examples=3)
@given(st.data())
def test_a_damaged_mat_file_gives_a_graph_or_our_own_error(data):
    content = samples.mat(A=samples.MATRIX)
    header, rest = content[:128], content[128:]
    assert_a_graph_or_one_sentence(source_of(header + damaged(data, rest), "m.mat"))


@given(st.data())
def test_a_preview_of_damaged_tables_never_raises_and_agrees_with_loading(data):
    source = source_of(damaged(data, CLEAN), nodes=damaged(data, NODES))
    shown = preview(reading_of(source)).outcome
    if isinstance(shown, UserError):
        with pytest.raises(UserError, match=re.escape(str(shown))):
            source.load()
    else:
        assert shown.content_key == source.load().content_key


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("n.json", '{"0": [3, 5], "1": [5], "2": []}'),
        ("n.json", '[{"id": 0, "class": "a"}, {"id": 1, "class": "b"}]'),
        ("n.emb", "3 2\n2 0.1 0.5\n1 0.2 0.6\n0 0.3 0.7\n"),
        ("n.npy", array_bytes(samples.MATRIX)),
    ],
    ids=["lists", "rows", "emb", "npy"],
)
@settings(max_examples=20)
@given(st.data())
def test_a_damaged_node_file_gives_a_graph_or_our_own_error(name, content, data):
    source = Source(File("e.csv", b"0,1\n1,2\n"), File(name, damaged(data, content)))
    assert_a_graph_or_one_sentence(source)
