"""The terms of docs/glossary.md, and finding them in a text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from gcnviz.ui.manual import ADDRESS, DOCS


@dataclass(frozen=True)
class Term:
    """`spellings` has its name first. A plural in -s or -es needs none of its own."""

    spellings: tuple[str, ...]
    meaning: str

    @property
    def name(self) -> str:
        return self.spellings[0]


def _rows(tables: str) -> Iterator[Term]:
    for spellings, meaning in re.findall(r"^\| (.+?) \| (.+) \|$", tables, re.MULTILINE):
        if meaning not in ("Meaning", "---"):
            yield Term(tuple(spellings.split(", ")), meaning)


_WORDS, _SYMBOLS = (DOCS / "glossary.md").read_text("utf-8").split("## Symbols")
TERMS, SYMBOLS = tuple(_rows(_WORDS)), tuple(_rows(_SYMBOLS))
_BY_SPELLING = {spelling.lower(): term for term in TERMS for spelling in term.spellings}

PATTERN = r"(?<![A-Za-z_-])({})(?:e?s)?(?![A-Za-z_-])".format(
    "|".join(sorted(_BY_SPELLING, key=len, reverse=True))
)
"""The browser uses it too. Korean puts its endings right after a word, so \\b would not do."""
_TERM = re.compile(PATTERN, re.IGNORECASE)
_NOT_PROSE = (
    r"\\.",  # an escaped mark
    r"(?s:\$\$.+?\$\$|\$.+?\$|```.+?```|~~~.+?~~~|`.+?`)|\n {4}.*",  # a formula or code
    r"“.+?”",  # a name from the data
    r"\*\*.+?\*\*",  # the name of a control
    r"\{\{.+?\}\}",  # a lesson's number
    r":[\w/-]+[:\[]",  # an icon or a colour
    r"\[[^\]]*\](?:\([^)]*\)|\[[^\]]*\]|:.*)?",  # a link
    r"[\w-]+(?:(?:://|[./@])[\w-]+)+|!\w+",  # an address, or what would make a link a picture
)
_TERM_IN_MARKDOWN = re.compile("|".join([*_NOT_PROSE, PATTERN]), re.IGNORECASE)


def terms_in(text: str) -> list[Term]:
    return list(dict.fromkeys(_BY_SPELLING[found.lower()] for found in _TERM.findall(text)))


def explained(markdown: str) -> str:
    """Link the first mention of each term to the glossary. terms.js opens it where it stands."""
    seen: set[Term] = set()

    def link(found: re.Match[str]) -> str:
        term = _BY_SPELLING.get((found[1] or "").lower())
        if term is None or term in seen:
            return found[0]
        seen.add(term)
        return f"[{found[0]}]({ADDRESS}/glossary.md)"

    return _TERM_IN_MARKDOWN.sub(link, markdown)


def help_for(label: str, more: str | None = None) -> str | None:
    """A control's help: what the terms in its label mean, and any `more` that it has to say."""
    terms = terms_in(label)
    paragraphs = [f"**{term.name}**: {term.meaning}" for term in terms]
    return "\n\n".join(filter(None, [*paragraphs, more])) or None
