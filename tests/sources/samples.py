"""One small graph, written in every format, and ways to read and pack files."""

import io
import json
import zipfile

import numpy as np
import openpyxl
import pytest
import scipy.io
import scipy.sparse

from gcnviz.graphs.columns import classes_of
from gcnviz.sources.files.file import File
from gcnviz.sources.files.question import Question
from gcnviz.sources.source import Source

CLEAN = "source,target,weight\nAnn,Bob,1.5\nBob,Cy,2\nCy,Ann,0.25\n"
NODES = "id,class,age,team\nAnn,red,30,x\nBob,blue,40,x\nCy,red,50,y\nDee,,60,y\n"
TRIANGLE = {("Ann", "Bob"): 1.5, ("Bob", "Cy"): 2, ("Ann", "Cy"): 0.25}
MATRIX = np.array([[0, 1.5, 0.25], [1.5, 0, 2], [0.25, 2, 0]])
EDGE_ROWS = [["source", "target", "weight"], *([*pair, w] for pair, w in TRIANGLE.items())]
NODE_ROWS = [["id", "class"], ["Ann", "red"], ["Bob", "blue"], ["Cy", "red"]]

GRAPHML = """<?xml version="1.0" encoding="UTF-8"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
  <key id="w" for="edge" attr.name="Weight" attr.type="double"/>
  <key id="c" for="node" attr.name="club" attr.type="string"><default>red</default></key>
  <graph edgedefault="directed">
    <node id="Ann"/><node id="Bob"><data key="c">blue</data></node><node id="Cy"/>
    <edge source="Ann" target="Bob"><data key="w">1.5</data></edge>
    <edge source="Bob" target="Cy"><data key="w">2</data></edge>
    <edge source="Cy" target="Ann"><data key="w">0.25</data></edge>
  </graph>
</graphml>"""
GML = """Creator "a program"
graph [
  node [ id 1 label "Ann" value "red" ] node [ id 2 label "Bob" value "blue" ]
  node [ id 3 label "Cy" value "red" ]
  edge [ source 1 target 2 value 1.5 ] edge [ source 3 target 1 value 0.25 ]
  edge [ source 2 target 3 value 1 ] edge [ source 2 target 3 value 1 ]
]"""
GEXF = """<gexf xmlns="http://gexf.net/1.3" xmlns:viz="http://gexf.net/1.3/viz"><graph>
<attributes class="node"><attribute id="0" title="club"><default>red</default></attribute>
</attributes><nodes>
<node id="n0" label="Ann"><viz:position x="0" y="0"/></node>
<node id="n1" label="Bob"><viz:position x="1" y="0"/>
  <attvalues><attvalue for="0" value="blue"/></attvalues></node>
<node id="n2" label="Cy"><viz:position x="0" y="2"/></node></nodes><edges>
<edge source="n0" target="n1" weight="1.5"/><edge source="n1" target="n2" weight="2"/>
<edge source="n2" target="n0" weight="0.25"/></edges></graph></gexf>"""
PAJEK = """% a comment
*Network friends
*Vertices 3
1 "Ann" 0.1 0.1 0.5 ic Red
2 Bob 0.9 0.1 0.5 box
3 "Cy" 0.5 0.9 0.5
*Arcs
*Edges
1 2 1.5
2 3 2 c Blue
3 1 0.25
*Partition clubs
*Vertices 3
red
blue
red
"""
DOT = """// friends
strict graph "the club" {
  node [shape=box, club=red]; Ann; "Bob" [club="blue"]
  edge [weight=2]
  Bob:n -- { Cy }
  subgraph one { Ann -- Bob [weight=1.5, color=red] }
  Cy -- Ann [weight="0.25"]
}"""
MATRIX_MARKET = "%%MatrixMarket matrix coordinate real symmetric\n3 3 3\n2 1 1.5\n3 1 .25\n3 2 2\n"

OGB = {
    "edge.csv": "0,1\n1,2\n0,1\n",
    "num-node-list.csv": "3\n2\n",
    "num-edge-list.csv": "2\n1\n",
    "graph-label.csv": "0\n1\n",
}

_PEOPLE = [{"name": name, "group": club} for name, club in NODE_ROWS[1:]]
_LINKS = [{"source": a, "target": b, "value": w} for (a, b), w in TRIANGLE.items()]
_PLACE = {"Ann": 0, "Bob": 1, "Cy": 2}
D3_BY_NAME = json.dumps({"nodes": _PEOPLE, "links": _LINKS}, indent=1)
D3_BY_PLACE = json.dumps(
    {
        "nodes": _PEOPLE,
        "links": [e | {end: _PLACE[e[end]] for end in ("source", "target")} for e in _LINKS],
    }
)
_ELEMENTS = {
    "nodes": [{"data": {"id": each["name"], "group": each["group"]}} for each in _PEOPLE],
    "edges": [{"data": each} for each in _LINKS],
}
CYTOSCAPE = json.dumps({"data": {}, "elements": _ELEMENTS})
CYTOSCAPE_LIST = json.dumps(_ELEMENTS["nodes"] + _ELEMENTS["edges"])


def as_bytes(content):
    return content.encode() if isinstance(content, str) else content


def source_of(content, name="edges.csv", nodes=None, **choices):
    table = nodes if isinstance(nodes, File | None) else File("nodes.csv", as_bytes(nodes))
    return Source(File(name, as_bytes(content)), table, choices)


def read(content, name="edges.csv", nodes=None, **choices):
    return source_of(content, name, nodes, **choices).load()


def lines(text):
    """A short file on one line, with " / " for its line breaks."""
    return text.replace(" / ", "\n") + "\n"


def question(content, name="edges.csv", nodes=None, **choices):
    """The role that reading the file asks about, and the answers that it offers."""
    with pytest.raises(Question) as raised:
        read(content, name, nodes, **choices)
    assert f"set {raised.value.role} to" in str(raised.value)
    return raised.value.role, list(raised.value.answers)


def classes(graph):
    found = classes_of(graph.nodes, graph.target)
    return [found.names[code] if code >= 0 else None for code in found.codes]


def written(write):
    stream = io.BytesIO()
    write(stream)
    return stream.getvalue()


def zipped(files):
    def write(stream):
        with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in files.items():
                archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)

    return written(write)


def unzipped(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return written(book.save)


def npz(**arrays):
    return written(lambda stream: np.savez(stream, **arrays))


def sparse_npz(kind="csr"):
    matrix = scipy.sparse.coo_array(MATRIX).asformat(kind)
    return written(lambda stream: scipy.sparse.save_npz(stream, matrix))


def mat(**variables):
    return written(lambda stream: scipy.io.savemat(stream, variables))
