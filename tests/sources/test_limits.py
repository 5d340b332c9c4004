"""Small files that would take gigabytes, opened in a process whose memory is capped."""

import gzip
import json
import os
import struct
import subprocess
import sys

import pytest
import scipy.sparse

from tests.sources.samples import EDGE_ROWS, as_bytes, mat, npz, unzipped, workbook, zipped

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="RLIMIT_DATA caps memory on Linux")

CAPPED_READER = """
import json, pathlib, resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
import gcnviz
from gcnviz.errors import UserError
outcomes = {}
for path in pathlib.Path(sys.argv[1]).iterdir():
    try:
        outcomes[path.name] = f"{gcnviz.load(path).node_count} nodes"
    except UserError as error:
        outcomes[path.name] = str(error)
print(json.dumps(outcomes))
"""
BILLIONS = 2_000_000_000
ENTITIES = "".join(f'<!ENTITY e{k + 1} "{f"&e{k};" * 10}">' for k in range(10))
LAUGHS = f'<!DOCTYPE x [<!ENTITY e0 "ha">{ENTITIES}]>'


def repeated(content, times, start=b""):
    """gzip members may be joined, which is far quicker than packing the whole."""
    return gzip.compress(start) + gzip.compress(content) * times


def zip_declaring(size):
    content = bytearray(zipped({"edges.csv": "a,b\n"}))
    struct.pack_into("<I", content, content.index(b"PK\1\2") + 24, size)
    return bytes(content)


def workbook_with(change):
    members, sheet = unzipped(workbook(Edges=EDGE_ROWS)), "xl/worksheets/sheet1.xml"
    return zipped(members | {sheet: change(members[sheet].decode())})


def mat_declaring(size):
    content = mat(A=scipy.sparse.csc_array((77, 77)))
    return content.replace(struct.pack("<ii", 77, 77), struct.pack("<ii", size, 77))


TOO_MANY = "2,000,000,000 nodes, past the limit"
BOMBS = {
    "nodes.mtx": (f"%%MatrixMarket matrix coordinate\n{BILLIONS} {BILLIONS} 1\n1 2\n", TOO_MANY),
    "edges.mtx": (f"%%MatrixMarket matrix coordinate\n9 9 {BILLIONS}\n1 2\n", "edges, past the"),
    "dense.mtx": ("%%MatrixMarket matrix array real\n900000 900000\n1\n", "edges, past the"),
    "nodes.net": (f"*Vertices {BILLIONS}\n*Edges\n1 2\n", TOO_MANY),
    "nodes.gexf": (f'<gexf><graph><nodes count="{BILLIONS}"/></graph></gexf>', TOO_MANY),
    "nodes.npz": (npz(data=[1], row=[0], col=[1], shape=[BILLIONS] * 2), TOO_MANY),
    "ends.npz": (npz(edges=[[0, 1], [1, 2], [0, BILLIONS - 1]]), TOO_MANY),
    "nodes.mat": (mat_declaring(BILLIONS), TOO_MANY),
    "lines.gz": (repeated(b"1 2\n" * 10**6, 11), "11,000,000 lines, past the limit"),
    "graphml.gz": (repeated(b"<node/>" * 10**5, 11, b"<graphml>"), "nodes past the limit"),
    "gml.gz": (repeated(b"node [ ]" * 10**5, 11, b"graph [\n"), "nodes past the limit"),
    "json.gz": (repeated(b'{"id":1},' * 10**5, 11, b'{"nodes":['), "nodes, past the limit"),
    "wide.csv": ("a,b" + "," * 2000 + "\n" + "a,b\n" * 40_000, "nearly all blank"),
    "one line.csv": ("a," * 20_000, "20,001 columns, past the limit"),
    "zeros.gz": (repeated(bytes(2**22), 257), "more than the limit of 1 GB"),
    "large.zip": (zip_declaring(BILLIONS), "more than the limit of 1 GB"),
    "nested.gz": (repeated(repeated(repeated(repeated(b"a,b", 1), 1), 1), 1), "archives within"),
    "deep.json": ("[" * 100_000, "nested too deeply"),
    "deep.gml": ("graph [\n" + "a [ " * 100_000, "nested too deeply"),
    "deep.graphml": ("<graphml>" + "<graph><node id='a'>" * 100_000, "nested too deeply"),
    "deep.dot": ("graph " + "{" * 100_000, "nested too deeply"),
    "laughs.graphml": (f'{LAUGHS}<graphml><node id="&e10;"/></graphml>', "XML entities"),
    "laughs.gexf": (f'{LAUGHS}<gexf><node id="&e10;"/></gexf>', "XML entities"),
    "laughs.xlsx": (workbook_with(lambda sheet: LAUGHS + sheet), "not valid xlsx"),
    "rows.xlsx": (workbook_with(lambda s: s.replace('r="4"', f'r="{BILLIONS}"')), "past the limit"),
    "padded.xlsx": (workbook_with(lambda s: s.replace("A1:C4", "A1:XFD1048576")), "3 nodes"),
}


@pytest.fixture(scope="module")
def outcomes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bombs")
    for name, (content, _) in BOMBS.items():
        (folder / name).write_bytes(as_bytes(content))
    child = subprocess.run(
        [sys.executable, "-c", CAPPED_READER, folder],
        capture_output=True,
        text=True,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
    )
    assert child.returncode == 0, child.stderr
    return json.loads(child.stdout)


@pytest.mark.parametrize("name", BOMBS)
def test_the_refusal_comes_before_the_memory_is_taken(outcomes, name):
    assert BOMBS[name][1] in outcomes[name]
