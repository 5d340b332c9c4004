"""Print a pip constraint for the lowest version that `pyproject.toml` allows of each dependency."""

import re
import tomllib
from pathlib import Path

PYPROJECT = Path(__file__).parents[1] / "pyproject.toml"


def lowest_versions():
    project = tomllib.loads(PYPROJECT.read_text())["project"]
    for requirement in project["dependencies"] + project["optional-dependencies"]["cluster"]:
        found = re.match(r"([\w-]+)(?:\[.*\])?[>=]=([\d.]+)", requirement)
        if not found:
            raise ValueError(f"{requirement} has no lowest version")
        yield f"{found[1]}=={found[2]}"


if __name__ == "__main__":
    print(*lowest_versions(), sep="\n")
