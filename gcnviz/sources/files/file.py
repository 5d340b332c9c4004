"""A user's file, and its bytes as text."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from pathlib import Path, PurePath
from typing import ClassVar, Self

import chardet

from gcnviz.errors import UserError
from gcnviz.sources.files.question import Question

MAX_BYTES = 2**30
EXPORT_AGAIN = "export it again from the program that made it"
_OPENING_LETTERS = 2**16
_COMMONEST = "Windows-1252"


@dataclass(frozen=True)
class File:
    """A name to use in messages, and the content. Uploads never touch the server's disk."""

    name: str
    content: bytes = field(repr=False)
    legacy_encoding: str = field(default="", kw_only=True)
    """What the user has said that the text is in, if it is not Unicode."""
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

    @classmethod
    def of_text(cls, name: str, text: str) -> Self:
        return cls(name, text.encode(errors="replace"))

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
            yield
        except (UserError, MemoryError):
            raise
        except RecursionError:
            raise self.error(f"is nested too deeply to be {kind}; {EXPORT_AGAIN}") from None
        except Exception as error:
            cause = " ".join(str(error).split())[:120].rstrip(".")
            raise self.error(f"is not valid {kind} ({cause}); {EXPORT_AGAIN}") from None

    def in_encoding(self, encoding: str) -> Self:
        return replace(self, legacy_encoding=encoding) if encoding else self

    @cached_property
    def readings(self) -> dict[str, float]:
        """The encodings that the bytes could be in, with their chances, the likeliest first."""
        found = chardet.detect_all(
            self.content,
            ignore_threshold=True,
            encoding_era=chardet.EncodingEra.MODERN_WEB,
            max_bytes=len(self.content) + 1,
        )
        return {each["encoding"]: each["confidence"] for each in found if each["encoding"]}

    @property
    def is_unicode(self) -> bool:
        return next(iter(self.readings), "utf").lower().startswith(("ascii", "utf"))

    def odd_words(self, encoding: str) -> list[str]:
        """The first few words with more than ASCII in them, as this encoding reads them."""
        lines = islice(re.finditer(rb"(?m)^[^\n\x80-\xff]*+[\x80-\xff].*", self.content), 200)
        text = b"\n".join(line[0] for line in lines).decode(encoding, "replace")
        return list(dict.fromkeys(w for w in re.split(r'[\s,;|"<>=]', text) if not w.isascii()))

    @cached_property
    def encoding(self) -> str:
        if not self.readings:
            raise self._not_text()
        if self.is_unicode:
            return next(iter(self.readings))
        if self.legacy_encoding:
            return self.legacy_encoding
        # Encodings that give the same words are one reading, under the best known name.
        alike: dict[tuple[str, ...], list[str]] = {}
        for encoding in sorted(self.readings, key=lambda name: name != _COMMONEST):
            alike.setdefault(tuple(self.odd_words(encoding)), []).append(encoding)
        chances = {words: sum(map(self.readings.__getitem__, alike[words])) for words in alike}
        close = [words for words in alike if 2 * chances[words] >= max(chances.values())]
        if len(close) > 1:
            doubt = f"{self.name} is not in Unicode, and its letters can be read in several ways"
            raise Question(
                doubt, "encoding", {alike[w][0]: ", ".join(w[:3])[:60] for w in close[:4]}
            )
        return alike[close[0]][0]

    @cached_property
    def text(self) -> str:
        try:
            text = self.content.decode(self.encoding, "strict" if self._is_told else "replace")
        except (LookupError, UnicodeError):
            raise self.error(f"is not in {self.encoding!r}; choose another encoding") from None
        if "\0" in text:
            raise self._not_text()
        if not text or text.isspace():
            raise self.error("is empty; choose a file with one edge on each line")
        return text

    def unix_text(self) -> str:
        return self.text.replace("\r\n", "\n").replace("\r", "\n")

    @cached_property
    def opening(self) -> str:
        """The start of the text, which is enough to tell the format."""
        return self.text[:_OPENING_LETTERS]

    @property
    def _is_told(self) -> bool:
        return bool(self.legacy_encoding) and not self.is_unicode

    def _not_text(self) -> UserError:
        return self.error("is not a text file; give an edge list, GraphML, GEXF or the like")


@dataclass(frozen=True)
class Sheet(File):
    """One sheet of a workbook, as comma-separated UTF-8."""

    tab: str = ""
    separator: ClassVar[str] = ","

    @property
    def title(self) -> str:
        return self.tab

    @cached_property
    def readings(self) -> dict[str, float]:
        return {"utf-8": 1}


@dataclass(frozen=True)
class TitledSheet(Sheet):
    """A table from a format that always has titles for its columns."""
