"""Several files that belong together: a folder, or what an archive holds."""

import bz2
import gzip
import io
import lzma
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import IO, Any, Self

from gcnviz.errors import UserError
from gcnviz.sources.files.file import MAX_BYTES, File

ZIP_MAGIC = (b"PK\3\4", b"PK\5\6")
_MOST_FILES, _DEEPEST = 1000, 4
_COMPRESSIONS: list[tuple[re.Pattern[bytes], Callable[[IO[bytes]], Any]]] = [
    (re.compile(rb"\x1f\x8b"), gzip.open),
    (re.compile(rb"BZh\d1AY"), bz2.open),
    (re.compile(rb"\xfd7zXZ"), lzma.open),
]
DAMAGED = (
    *(EOFError, NotImplementedError, OSError, RuntimeError, ValueError),
    *(lzma.LZMAError, tarfile.TarError, zipfile.BadZipFile, zlib.error),
)


@dataclass(frozen=True)
class Folder:
    name: str
    files: tuple[File, ...] = field(repr=False)

    @classmethod
    def at(cls, path: Path) -> Self:
        """Read the files in a folder, or else in its one folder, or in OGB's `raw`."""
        try:
            entries = sorted(each for each in path.iterdir() if _is_data(each.name))
            if len(entries) == 1 and entries[0].is_dir():
                return cls.at(entries[0])
            paths = [each for each in entries if each.is_file()]
            if not paths and (path / "raw").is_dir():
                return replace(cls.at(path / "raw"), name=path.resolve().name)
            _check(path.name, [each.stat().st_size for each in paths])
        except OSError as error:
            raise UserError(f"{path} cannot be read ({error.strerror}); check the path.") from None
        return cls(path.resolve().name, tuple(map(File.at, paths)))


def unpacked(file: File) -> File | Folder:
    """Return what an archive or a compressed file holds, and any other file as it is."""
    for _ in range(_DEEPEST):
        if is_pickle(file):
            raise refused_pickle(file)
        try:
            if opener := next((o for m, o in _COMPRESSIONS if m.match(file.content)), None):
                file = _decompressed(file, opener)
                continue
            if file.content.startswith(ZIP_MAGIC):
                names = member_names(file)
                if any(name.endswith("/data.pkl") for name in names):
                    raise refused_pickle(file)
                if is_workbook(file) or (names and all(n.endswith(".npy") for n in names)):
                    return file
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


def is_pickle(file: File) -> bool:
    is_named = file.suffix in (".pkl", ".pickle", ".gpickle", ".pt", ".pth", ".joblib")
    return is_named or re.match(rb"\x80[\2-\5]", file.content) is not None


def refused_pickle(file: File) -> UserError:
    return file.error(
        "is a pickle or a PyTorch file, and opening one can run any code; load it in your own "
        "script and save the run with gcnviz.Recorder"
    )


def is_workbook(file: File) -> bool:
    return file.content.startswith(ZIP_MAGIC) and "xl/workbook.xml" in member_names(file)


def member_names(file: File) -> list[str]:
    """List a zip file, provided that all of it is within the limits."""
    with _zip(file, _MOST_FILES) as archive:
        return archive.namelist()


def _zip(file: File, most: int) -> zipfile.ZipFile:
    # The directory alone takes ten times its size in memory, so its entries are counted first.
    if file.content.count(b"PK\1\2") > 10 * most:
        raise _too_many(file.name, most)
    archive = zipfile.ZipFile(io.BytesIO(file.content))
    members = [each for each in archive.infolist() if not each.is_dir()]
    _check(file.name, [member.file_size for member in members], most)
    # For its other methods, zipfile puts no bound on what one block expands to.
    if {each.compress_type for each in members} - {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
        raise file.error("uses an unusual compression; pack it again as an ordinary zip")
    return archive


def _decompressed(file: File, opener: Callable[[IO[bytes]], Any]) -> File:
    # Such a file does not say how much it holds, so it is measured first, keeping nothing.
    stream, size = opener(io.BytesIO(file.content)), 0
    while block := stream.read(2**22):
        _check(file.name, [size := size + len(block)])
    name = re.sub(r"(?i)\.(gz|bz2|xz)$", "", file.name)
    return File(name, opener(io.BytesIO(file.content)).read(size))


def unzipped(file: File, most: int = _MOST_FILES) -> tuple[File, ...]:
    with _zip(file, most) as archive:
        members = [each for each in archive.infolist() if not each.is_dir()]
        # Asked for the declared size, zipfile inflates no more, whatever the member really holds.
        return _named(
            (member.filename, archive.open(member).read(member.file_size)) for member in members
        )


def _untarred(file: File) -> tuple[File, ...]:
    with tarfile.open(fileobj=io.BytesIO(file.content), mode="r:") as archive:
        entries = list(islice(archive, 10 * _MOST_FILES))
        if archive.next():
            raise _too_many(file.name, _MOST_FILES)
        members = [member for member in entries if member.isfile()]
        _check(file.name, [member.size for member in members])
        streams = ((member.name, archive.extractfile(member)) for member in members)
        return _named((name, stream.read()) for name, stream in streams if stream)


def _named(members: Iterable[tuple[str, bytes]]) -> tuple[File, ...]:
    paths = ((PurePosixPath(name.replace("\\", "/")), content) for name, content in members)
    return tuple(File(path.name, data) for path, data in paths if all(map(_is_data, path.parts)))


def _is_data(name: str) -> bool:
    """Operating systems add files of their own, and authors a README."""
    others = (".", "__macosx", "~$", "thumbs.db", "readme", "licen", "release_v")
    return not name.lower().startswith(others)


def _check(name: str, sizes: list[int], most: int = _MOST_FILES) -> None:
    if sum(sizes) > MAX_BYTES:
        raise UserError(f"{name} holds more than the limit of 1 GB; use a smaller graph.")
    if len(sizes) > most:
        raise _too_many(name, most)


def _too_many(name: str, most: int) -> UserError:
    return UserError(f"{name} has over {most:,} files; give only those of one graph.")
