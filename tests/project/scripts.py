"""Running the example scripts on the shared data, with and without their gcnviz lines."""

import contextlib
import sys
from pathlib import Path
from unittest.mock import patch

EXAMPLES = Path(__file__).parents[2] / "examples"
MARK = "# gcnviz\n"


def offer_data(data_dir, folder):
    """PyTorch Geometric downloads nothing if it finds the raw files."""
    for name, raw in (("Cora", data_dir / "planetoid"), ("MUTAG", data_dir / "tu" / "MUTAG")):
        (folder / "data" / name).mkdir(parents=True)
        (folder / "data" / name / "raw").symlink_to(raw)
    return folder


def source_of(name):
    return (EXAMPLES / f"{name}.py").read_text("utf-8")


def run_script(text, folder, epochs):
    """Return its variables. `printed` has the arguments of each call of print."""
    printed = []
    variables = {"printed": printed, "print": lambda *words: printed.append(words)}
    with contextlib.chdir(folder), patch.object(sys, "argv", ["example", str(epochs)]):
        exec(compile(text, "example", "exec"), variables)
    return variables


def unrecorded(text):
    return "".join(line for line in text.splitlines(keepends=True) if not line.endswith(MARK))
