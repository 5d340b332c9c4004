"""A `.gcnviz` project: a zip of a JSON manifest and plain arrays. Nothing in it is pickled."""

import io
import json
import zipfile
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel

from gcnviz.errors import UserError
from gcnviz.graphs.graph import Dataset, whole_graph
from gcnviz.project.extras import Extras, restore_extras, store_extras
from gcnviz.project.manifest import FORMAT, VERSION, Manifest
from gcnviz.project.members import Members, require
from gcnviz.project.migrations import upgraded_manifest, with_encodings_of, with_inputs_of
from gcnviz.project.stored_data import restore_data, store_graph, store_set
from gcnviz.project.stored_runs import restore_run, restore_settings, store_run
from gcnviz.settings import Settings
from gcnviz.sources.files.containers.archives import DAMAGED, unzipped
from gcnviz.sources.files.file import MAX_BYTES, File
from gcnviz.sources.files.formats.arrays.npy import array_bytes, read_array
from gcnviz.sources.files.reading import Reading
from gcnviz.sources.source import Source
from gcnviz.training.run import Checkpoint, Run

SUFFIX = ".gcnviz"
MANIFEST, _MOST_MEMBERS = "manifest.json", 60_000


@dataclass(frozen=True, eq=False)
class Project:
    """Data and settings, with any run on them. A run of our own has a checkpoint too.

    The app adds `extras`, which the command line and `load` pass over.
    """

    data: Dataset
    settings: Settings
    run: Run | None = None
    checkpoint: Checkpoint | None = None
    extras: Extras | None = None

    @property
    def is_recording(self) -> bool:
        return self.run is not None and self.run.is_recorded


def open_source(source: Source, data_dir: Path | None) -> Project:
    """Open a project file as it was saved, or any other source with the settings that suit it."""
    project = _project_in(source)
    if project is None:
        data = source.load(data_dir)
        return Project(data, source.defaults(data))
    if not source.nodes:
        return project
    reading = source.reading_onto(project.data, has_run=project.run is not None)
    if reading.keeps_run:
        return replace(project, data=reading.data)
    extras = project.extras and project.extras.apart_from(project.data, source.name)
    return Project(reading.data, project.settings, extras=extras)


def reading_of(source: Source) -> Reading:
    """The steps by which `open_source` gets the data of a user's files."""
    if project := _project_in(source):
        return source.reading_onto(project.data, has_run=project.run is not None)
    assert not isinstance(source.origin, str)
    return Reading(source.origin, source.nodes, source.roles)


def _project_in(source: Source) -> Project | None:
    origin = source.origin
    return read_project(origin) if isinstance(origin, File) and is_project(origin) else None


def project_bytes(project: Project) -> bytes:
    data, members = project.data, Members()
    manifest = Manifest(
        format=FORMAT,
        version=VERSION,
        settings=asdict(project.settings),
        graph=store_graph(whole_graph(data), members),
        set=store_set(data, members),
        run=store_run(project.run, project.checkpoint, members) if project.run else None,
        extras=store_extras(project.extras, members) if project.extras else None,
    )
    return archive_bytes(manifest, members)


def archive_bytes(manifest: BaseModel, members: Members) -> bytes:
    text = json.dumps(manifest.model_dump())
    size = len(text) + sum(array.nbytes + 256 for array in members.arrays.values())
    if size > MAX_BYTES or len(members.arrays) >= _MOST_MEMBERS:
        raise UserError(
            "This project is past the limit of 1 GB, and could not be opened again; "
            "keep fewer or narrower layers."
        )
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(MANIFEST, text)
        for name, array in members.arrays.items():
            # Learned numbers barely compress, and there are many of them.
            method = zipfile.ZIP_STORED if array.ndim > 1 and array.dtype == np.float32 else None
            archive.writestr(name, array_bytes(array), method)
    return stream.getvalue()


def read_archive(file: File) -> tuple[dict[str, Any], dict[str, File]]:
    """The manifest, and the other members by name."""
    parts = {each.name: each for each in unzipped(file, _MOST_MEMBERS)}
    return json.loads(parts.pop(MANIFEST).content), parts


def read_project(file: File) -> Project:
    try:
        content, parts = read_archive(file)
        require(content["format"] == FORMAT, "the format")
        if content["version"] > VERSION:
            versions = f"format {content['version']}, and this gcnviz reads up to {VERSION}"
            raise file.error(f"was saved in {versions}; upgrade gcnviz")
        return _restored(content, parts)
    except (*DAMAGED, AttributeError, LookupError, TypeError, OverflowError):
        raise file.error("is damaged, or is not a gcnviz project; save it again") from None


def _restored(content: dict[str, Any], parts: dict[str, File]) -> Project:
    try:
        members = Members({name: read_array(part) for name, part in parts.items()})
        manifest = Manifest.model_validate(upgraded_manifest(content, members))
    except UserError as error:
        raise ValueError from error
    data = with_encodings_of(manifest.version, restore_data(manifest.graph, manifest.set, members))
    settings = restore_settings(manifest.settings)
    # A target that the data lacks is for training to refuse; the project still opens.
    with suppress(UserError):
        data, settings = with_inputs_of(manifest.version, data, settings)
    extras = restore_extras(manifest.extras, data, members) if manifest.extras else None
    if manifest.run is None:
        return Project(data, settings, extras=extras)
    return Project(data, settings, *restore_run(manifest.run, data, settings, members), extras)


def is_project(file: File) -> bool:
    """By its name, or by the first member of the archive if it has been renamed."""
    return file.name.lower().endswith(SUFFIX) or file.content.startswith(MANIFEST.encode(), 30)
