"""A trained model as a PyTorch Geometric script, with the files that it reads.

The script is made of our own words and of numbers. Every name of a user's is in a JSON file.
"""

import hashlib
import json
from collections.abc import Mapping
from importlib.resources import files
from pathlib import Path

import numpy as np
import pandas as pd
from jinja2 import Environment, StrictUndefined
from safetensors.numpy import save

from gcnviz.errors import UserError
from gcnviz.graphs.graph import Graph
from gcnviz.project.exports import answers_table
from gcnviz.project.predicting import TrainedModel
from gcnviz.project.saving import write_whole
from gcnviz.project.script.layers import GeometricNetwork
from gcnviz.sources.spreadsheets import as_text

SCRIPT, _CHECKSUMS = "model.py", "SHA256SUMS"


def script_of(model: TrainedModel) -> str:
    return _script(GeometricNetwork(model))


def exported_files(model: TrainedModel) -> dict[str, bytes]:
    network = GeometricNetwork(model)
    return {
        SCRIPT: _script(network).encode(),
        "model.safetensors": _tensors(network.weights()),
        "graph.safetensors": _tensors(network.data()),
        "names.json": _names(network.graph, model),
    }


def export(model: TrainedModel, folder: Path) -> None:
    """Write the files, over no file but those of an earlier export that nobody has changed."""
    contents = exported_files(model)
    contents[_CHECKSUMS] = _checksums(contents)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        present = {n: (folder / n).read_bytes() for n in contents if (folder / n).exists()}
    except OSError as error:
        raise UserError(f"{folder} cannot be written to ({error.strerror}); check it.") from None
    recorded = present.pop(_CHECKSUMS, b"").splitlines()
    changed = [n for n, old in present.items() if _checksums({n: old}).strip() not in recorded]
    if any(line.partition(b"  ")[2].decode(errors="replace") not in contents for line in recorded):
        changed.append(_CHECKSUMS)
    if changed := [name for name in changed if present.get(name) != contents[name]]:
        raise UserError(
            f"{folder / changed[0]} has been edited, or is not gcnviz's, and exporting would "
            "replace it; give another folder."
        )
    for name, content in contents.items():
        write_whole(content, folder / name)


def _script(network: GeometricNetwork) -> str:
    template = (files(__package__) / "model.py.jinja").read_text(encoding="utf-8")
    environment = Environment(
        trim_blocks=True, lstrip_blocks=True, keep_trailing_newline=True, undefined=StrictUndefined
    )
    return environment.from_string(template).render(network=network, settings=network.settings)


def _tensors(arrays: Mapping[str, np.ndarray]) -> bytes:
    return save({name: np.ascontiguousarray(array) for name, array in arrays.items()})


def _names(graph: Graph, model: TrainedModel) -> bytes:
    """As they go into the CSV file, where none may pass for a formula."""
    problem = model.run.problem
    names = {
        "header": answers_table(graph, problem, model.run.chosen.output).columns,
        "classes": problem.classes.names,
        "nodes": graph.names,
    }
    safe = {key: as_text(pd.Series(each, dtype=str)).tolist() for key, each in names.items()}
    return json.dumps(safe, indent=1).encode()


def _checksums(contents: Mapping[str, bytes]) -> bytes:
    lines = (f"{hashlib.sha256(each).hexdigest()}  {name}\n" for name, each in contents.items())
    return "".join(lines).encode()
