"""What a released gcnviz stored, and the numbers that it gave. See README.md."""

import json
from pathlib import Path

import numpy as np

VERSION_1 = Path(__file__).with_name("version-1")


def pinned(name):
    return json.loads((VERSION_1 / f"{name}.json").read_text("utf-8"))


def numbers_in(scenes):
    """What a lesson could quote from some scenes, and the length of each signal that they paint."""
    facts = {name: fact for scene in scenes for name, fact in scene["facts"].items()}
    paints = [panel["paint"] for scene in scenes for panel in scene["panels"]]
    signals = [np.nan_to_num(paint["values"]) for paint in paints if "values" in paint]
    return facts, [float(np.linalg.norm(signal)) for signal in signals]
