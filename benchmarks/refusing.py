"""How long a file of 1 MB takes to be refused, when its fault is as late in it as can be.

The peer is the time that pandas takes to read, or to refuse, the same bytes as CSV. A packed file
is of 1 MB once it is unpacked. Each figure is the best of three.
"""

import contextlib
import io
import json
import time
import warnings
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import scipy.io

from gcnviz.errors import UserError
from gcnviz.sources.files.file import File
from gcnviz.sources.source import Source

SIZE, REPEATS = 2**20, 3
GRAPH = File("edges.csv", b"source,target\n0,1\n1,2\n")


def filled(start, piece, end):
    """Repeat `piece`, with {k} and {j} counting up, until the text has about SIZE letters."""
    pieces, size = [], len(start) + len(end)
    while size < SIZE:
        pieces.append(piece.replace("{k}", str(len(pieces))).replace("{j}", str(len(pieces) + 1)))
        size += len(pieces[-1])
    return "".join([start, *pieces, end]).encode()


def written(write):
    write(stream := io.BytesIO())
    return stream.getvalue()


def workbook():
    book = openpyxl.Workbook()
    for row in [["from", "to"], *([k, k + 1] for k in range(12_000)), ["lone"]]:
        book.active.append(row)
    return written(book.save)


def archive(members):
    def write(stream):
        with zipfile.ZipFile(stream, "w") as packed:
            for name, content in members.items():
                packed.writestr(name, content)

    return written(write)


def graph_files():
    random = np.random.default_rng(0)
    ends = pd.DataFrame(random.integers(0, 10**9, (55_000, 2)), columns=["from", "to"])
    ends = ends.astype("Int64").mask(ends == ends.iloc[-1, 1])
    edge = '<edge source="{k}" target="{j}"/>\n'
    return {
        "edges.csv": filled("from,to\n", "{k},{j}\n", "lone\n"),
        "weights.csv": filled("from;to;weight\n", "n{k};n{j};1.250,5\n", "a;b;heavy\n"),
        "old encoding.csv": filled("from,to\n", "é{k},ü{j}\n", "x\n").decode().encode("cp1252"),
        "one line.csv": filled("", "{k},", ""),
        "one line.txt": filled("", "word{k} ", ""),
        "two wide rows.csv": filled("from,to", ",c{k}", "\nlone\n"),
        "wide rows.csv": filled("", "w{k}," + "x," * 5000 + "\n", '"open\n'),
        "widest rows.csv": filled("", "w{k}," + "x," * 16_380 + "\n", "lone\n"),
        "one cell.csv": filled("", "x", ""),
        "quotes.csv": filled("", '"a"" ', ""),
        "comments.csv": filled("", "# {k}\n", ""),
        "letter.txt": filled(
            "", "Dear Ann, this is line {k}.\nBest wishes from all of us\nBob\n", ""
        ),
        "matrix.csv": ("\n".join(["0,1," * 361 + "0"] * 723)[:-1] + "x").encode(),
        "noise.bin": random.bytes(SIZE),
        "noise without zeros.bin": random.bytes(SIZE).replace(b"\0", b"a"),
        "g.graphml": filled("<graphml><graph>", edge, "<edge/></graph></graphml>"),
        "g.gexf": filled("<gexf><graph><edges>", edge, "<edge/></edges></graph></gexf>"),
        "g.gml": filled("graph [\n", "node [ id {k} ]\n", "edge [ source 0 target x ] ]"),
        "dense.gml": filled("graph [\n", "a 1 ", "="),
        "g.dot": filled("graph {\n", "{k} -- {j};\n", "a -- [ }"),
        "dense.dot": filled("graph {", "a;", "["),
        "g.net": filled("*Vertices 200000\n*Edges\n", "{j} 1\n", "1 x\n"),
        "g.sif": filled("", "{k} pp {j}\n", "a b\n"),
        "g.json": filled('{"links": [', '{"source": {k}, "target": {j}}, ', '{"source": 0}]}'),
        "pairs.json": filled("[", "[{k},{j}],", '[0,1,"heavy"]]'),
        "features.json": filled("{", '"{k}": [3, 5, {j}], ', '"x": []}'),
        "g.mtx": filled("%%MatrixMarket matrix coordinate\n999999 999999 9\n", "{j} 1 0.5\n", "x"),
        "g.xlsx": workbook(),
        "g.parquet": ends.to_parquet(),
        "g.npy": written(lambda stream: np.save(stream, random.random((128, 1024)))),
        "g.mat": written(
            lambda stream: scipy.io.savemat(stream, {"A": random.random((128, 1024))})
        ),
        "many tables.zip": archive({f"{k}.csv": "a,b\nb,c\n" * 120 for k in range(999)}),
        "eight tables.zip": archive(
            {f"{k}.csv": filled("", "{k},{j}\n", "")[: SIZE // 8] for k in range(8)}
        ),
    }


def node_files():
    return {
        "nodes.csv": filled("id,class,age\n", "{k},a,{j}\n", "0,b,7\n"),
        "other nodes.csv": filled("id,class,age\n", "n{k},a,{j}\n", ""),
        "one line of nodes.csv": filled("", "n{k},", ""),
        "wide nodes.csv": filled("", "n{k}," + "0.5," * 5000 + "\n", ""),
        "wide classes.csv": "\n".join(
            [
                "id,class" + "".join(f",f{k}" for k in range(2500)),
                *(f"{k},{k % 3 - 1}" + ",0,1" * 1250 for k in range(200)),
            ]
        ).encode(),
        "nodes.json": json.dumps({f"n{k}": [3, 5, k] for k in range(45_000)}).encode(),
        "nodes.emb": filled("9 2\n", "n{k} 0.25 0.5\n", ""),
    }


def seconds_to_refuse(name, content, is_nodes):
    file = File(name, content)
    start = time.perf_counter()
    try:
        (Source(GRAPH, file) if is_nodes else Source(file)).load()
    except UserError:
        return time.perf_counter() - start
    raise AssertionError(f"{name} was not refused")


def seconds_for_pandas(content):
    start = time.perf_counter()
    with contextlib.suppress(ValueError), warnings.catch_warnings(action="ignore"):
        pd.read_csv(io.BytesIO(content), header=None, usecols=[0])
    return time.perf_counter() - start


def run():
    print("\nRefusing a file of 1 MB, in seconds      gcnviz  pandas")
    slowest = (0.0, "")
    for files, is_nodes in ((graph_files(), False), (node_files(), True)):
        for name, content in files.items():
            ours = min(seconds_to_refuse(name, content, is_nodes) for _ in range(REPEATS))
            peer = min(seconds_for_pandas(content) for _ in range(REPEATS))
            slowest = max(slowest, (ours, name))
            print(f"  {name:<38} {ours:6.2f}  {peer:6.2f}")
    print(f"  the slowest is {slowest[1]}, at {slowest[0]:.2f} s")
