"""A user's file, and its bytes as text."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path, PurePath
from typing import ClassVar, Self

import chardet

from gcnviz.errors import UserError

MAX_BYTES = 2**30
EXPORT_AGAIN = "export it again from the program that made it"
_OPENING_BYTES = 2**16


@dataclass(frozen=True)
class File:
    """A name to use in messages, and the content. Uploads never touch the server's disk."""

    name: str
    content: bytes = field(repr=False)
    separator: ClassVar[str] = ""
    """What is between the cells, where that is known beforehand."""

    @classmethod
    def at(cls, path: Path) -> Self:
        try:
            if path.stat().st_size > MAX_BYTES:
                raise UserError(f"{path.name} is past the limit of 1 GB; use a smaller file.")
            return cls(path.name, path.read_bytes())
        except OSError as error:
            raise UserError(f"{path} cannot be read ({error.strerror}); check the path.") from None

    @property
    def title(self) -> str:
        """What the file is called among the others of its folder or workbook."""
        return self.name

    @property
    def suffix(self) -> str:
        return PurePath(self.name).suffix.lower()

    def error(self, cause: str, line: int | None = None) -> UserError:
        return UserError(f"{self.name}{'' if line is None else f', line {line},'} {cause}.")

    @contextmanager
    def parsed_as(self, kind: str) -> Iterator[None]:
        """Blame the file for a parser's failure. Given damaged input, they raise anything."""
        try:
            with warnings.catch_warnings(action="ignore"):
                yield
        except (UserError, MemoryError):
            raise
        except RecursionError:
            raise self.error(f"is nested too deeply to be {kind}; {EXPORT_AGAIN}") from None
        except Exception as error:
            cause = " ".join(str(error).split())[:120].rstrip(".")
            raise self.error(f"is not valid {kind} ({cause}); {EXPORT_AGAIN}") from None

    @cached_property
    def encoding(self) -> str | None:
        era, size = chardet.EncodingEra.MODERN_WEB, len(self.content) + 1
        return chardet.detect(self.content, encoding_era=era, max_bytes=size)["encoding"]

    @cached_property
    def text(self) -> str:
        if not self.encoding or "\0" in (text := self.content.decode(self.encoding, "replace")):
            raise self.error("is not a text file; give an edge list, GraphML, GEXF or the like")
        if not text or text.isspace():
            raise self.error("is empty; choose a file with one edge on each line")
        return text

    def unix_text(self) -> str:
        return self.text.replace("\r\n", "\n").replace("\r", "\n")

    @cached_property
    def opening(self) -> str:
        """The start of the text, which tells the format before a large file is decoded."""
        if len(self.content) <= _OPENING_BYTES:
            return self.text
        return replace(self, content=self.content[:_OPENING_BYTES]).text


@dataclass(frozen=True)
class Sheet(File):
    """One sheet of a workbook, as comma-separated UTF-8."""

    tab: str = ""
    separator: ClassVar[str] = ","

    @property
    def title(self) -> str:
        return self.tab

    @cached_property
    def encoding(self) -> str:
        return "utf-8"

    @cached_property
    def text(self) -> str:
        return self.content.decode(errors="replace")
