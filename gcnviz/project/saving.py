"""Writing to disk without losing anything that is there."""

import json
import os
import secrets
import shutil
import zipfile
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from gcnviz.errors import UserError
from gcnviz.project.file import MANIFEST, Project, project_bytes
from gcnviz.project.manifest import FORMAT
from gcnviz.sources.files.containers.archives import DAMAGED


@dataclass(frozen=True)
class Replaceable:
    """A kind of file that another of its kind may replace."""

    name: str
    is_at: Callable[[Path], bool]


def _holds_a_project(path: Path) -> bool:
    """By its content alone: a table may be named like a project, and many files are zips."""
    try:
        with zipfile.ZipFile(path) as archive:
            return bool(json.loads(archive.read(MANIFEST))["format"] == FORMAT)
    except (*DAMAGED, LookupError, TypeError):
        return False


def _holds_predictions(path: Path) -> bool:
    """With a column that the user has added, it is their work."""
    try:
        titles = list(pd.read_csv(path, nrows=0))
    except (OSError, ValueError):
        return False
    are_ours = all(title.startswith(("predicted", "p(")) for title in titles[1:])
    return len(titles) > 1 and titles[0] in ("node", "graph") and are_ours


PROJECT = Replaceable("a gcnviz project", _holds_a_project)
PREDICTIONS = Replaceable("a table of gcnviz's predictions", _holds_predictions)


def check_destination(path: Path, inputs: Iterable[Path] = (), kind: Replaceable = PROJECT) -> None:
    """Refuse a place that cannot be written, or that holds an input or a file of another kind."""
    place = Path(os.path.realpath(path))
    if not os.path.isdir(place.parent):  # noqa: PTH112 (Path's raises where it may not look.)
        raise UserError(f"There is no folder {path.parent} to save in; check the path.")
    if not os.access(place.parent, os.W_OK | os.X_OK):
        raise UserError(f"The folder of {path} cannot be written to; save somewhere else.")
    if not os.path.lexists(place):
        return
    if any(each.exists() and place.exists() and place.samefile(each) for each in inputs):
        raise UserError(f"{path} is an input, and saving would replace it; give another name.")
    if not (place.is_file() and (kind.is_at(place) or not place.stat().st_size)):
        raise UserError(
            f"{path} is not {kind.name}, and saving would replace it; give another name."
        )
    if not os.access(place, os.W_OK):
        raise UserError(f"{path} is read-only; give another name.")


def save_project(project: Project, path: Path, inputs: Iterable[Path] = ()) -> None:
    check_destination(path, inputs)
    write_whole(project_bytes(project), path)


def write_whole(content: bytes, path: Path) -> None:
    """Write beside `path` and then rename, so that a failure leaves any earlier file whole."""
    place = path.resolve()
    draft = place.parent / f".{secrets.token_hex(8)}.part"
    try:
        try:
            if place.exists():
                draft.touch(0o600)
                _copy_permissions(place, draft)
            draft.write_bytes(content)
            draft.replace(place)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise UserError(f"{path} cannot be written ({error.strerror}); check the path.") from None


def _copy_permissions(original: Path, copy: Path) -> None:
    if hasattr(os, "chown"):
        found = original.stat()
        with suppress(PermissionError):  # Only a member of a group may hand a file to it.
            os.chown(copy, -1, found.st_gid)
        with suppress(PermissionError):  # Only root may hand it to another owner.
            os.chown(copy, found.st_uid, -1)
    shutil.copymode(original, copy)
