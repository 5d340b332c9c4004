"""Several files that belong together: a folder, or what an archive holds."""

import gzip
import io
import tarfile
import zipfile
import zlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import IO, Self

from gcnviz.errors import UserError
from gcnviz.sources.readers.text import MAX_BYTES, File

_MOST_FILES, _DEEPEST = 1000, 3
DAMAGED = (
    *(EOFError, NotImplementedError, OSError, RuntimeError, ValueError),
    *(tarfile.TarError, zipfile.BadZipFile, zlib.error),
)


@dataclass(frozen=True)
class Folder:
    name: str
    files: tuple[File, ...] = field(repr=False)

    @classmethod
    def at(cls, path: Path) -> Self:
        """Read the files in a folder, or in the one folder that it holds."""
        try:
            entries = sorted(each for each in path.iterdir() if _is_data(each.name))
            if len(entries) == 1 and entries[0].is_dir():
                return cls.at(entries[0])
            paths = [each for each in entries if each.is_file()]
            _check(path.name, [each.stat().st_size for each in paths])
        except OSError as error:
            raise UserError(f"{path} cannot be read ({error.strerror}); check the path.") from None
        return cls(path.resolve().name, tuple(map(File.at, paths)))


def unpacked(file: File) -> File | Folder:
    """Return what a gzip, zip or tar file holds, and any other file as it is."""
    for _ in range(_DEEPEST):
        try:
            if file.content.startswith(b"\x1f\x8b"):
                file = _gunzipped(file)
                continue
            if file.content.startswith((b"PK\3\4", b"PK\5\6")):
                files = unzipped(file)
            elif file.content[257:262] == b"ustar":
                files = _untarred(file)
            else:
                return file
        except DAMAGED:
            raise file.error("is a damaged or locked archive; pack it again") from None
        if len(files) != 1:
            return Folder(file.name, files)
        file = files[0]
    raise file.error("has archives within archives; unpack it first")


def _gunzipped(file: File) -> File:
    def opened() -> IO[bytes]:
        return gzip.open(io.BytesIO(file.content))  # type: ignore[return-value]

    # gzip does not say how much it holds, so it is measured first, without keeping anything.
    _check(file.name, [opened().seek(MAX_BYTES + 1)])
    name = file.name[:-3] if file.name.lower().endswith(".gz") else file.name
    return File(name, opened().read())


def unzipped(file: File, most: int = _MOST_FILES) -> tuple[File, ...]:
    with zipfile.ZipFile(io.BytesIO(file.content)) as archive:
        members = [each for each in archive.infolist() if not each.is_dir()]
        _check(file.name, [member.file_size for member in members], most)
        # Asked for the declared size, zipfile inflates no more, whatever the member really holds.
        return _named(
            (member.filename, archive.open(member).read(member.file_size)) for member in members
        )


def _untarred(file: File) -> tuple[File, ...]:
    with tarfile.open(fileobj=io.BytesIO(file.content), mode="r:") as archive:
        members = [member for member in archive if member.isfile()]
        _check(file.name, [member.size for member in members])
        streams = ((member.name, archive.extractfile(member)) for member in members)
        return _named((name, stream.read()) for name, stream in streams if stream)


def _named(members: Iterable[tuple[str, bytes]]) -> tuple[File, ...]:
    paths = ((PurePosixPath(name.replace("\\", "/")), content) for name, content in members)
    return tuple(File(path.name, data) for path, data in paths if all(map(_is_data, path.parts)))


def _is_data(name: str) -> bool:
    """Operating systems add files of their own, and authors a README."""
    return not name.lower().startswith((".", "__macosx", "thumbs.db", "readme", "licen"))


def _check(name: str, sizes: list[int], most: int = _MOST_FILES) -> None:
    if sum(sizes) > MAX_BYTES:
        raise UserError(f"{name} holds more than the limit of 1 GB; use a smaller graph.")
    if len(sizes) > most:
        raise UserError(f"{name} has over {most:,} files; give only those of one graph.")
