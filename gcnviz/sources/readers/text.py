"""A user's file, and its bytes as text."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Self

import chardet

from gcnviz.errors import UserError

MAX_BYTES = 2**30


@dataclass(frozen=True)
class File:
    """A name to use in messages, and the content. Uploads never touch the server's disk."""

    name: str
    content: bytes = field(repr=False)

    @classmethod
    def at(cls, path: Path) -> Self:
        try:
            if path.stat().st_size > MAX_BYTES:
                raise UserError(f"{path.name} is past the limit of 1 GB; use a smaller file.")
            return cls(path.name, path.read_bytes())
        except OSError as error:
            raise UserError(f"{path} cannot be read ({error.strerror}); check the path.") from None

    def error(self, cause: str, line: int | None = None) -> UserError:
        return UserError(f"{self.name}{'' if line is None else f', line {line},'} {cause}.")

    @cached_property
    def text(self) -> str:
        encoding = chardet.detect(self.content, max_bytes=len(self.content) + 1)["encoding"]
        if encoding is None or "\0" in (text := self.content.decode(encoding, errors="replace")):
            raise self.error("is not a text file; give an edge list (CSV or text), GraphML or GML")
        if not text.strip():
            raise self.error("is empty; choose a file with one edge on each line")
        return text
