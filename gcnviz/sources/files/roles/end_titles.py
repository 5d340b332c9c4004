"""The titles that people give to the two columns with an edge's ends, and what they tell."""

import re

from gcnviz.graphs.columns import words_of
from gcnviz.sources.files.tables.cells import is_untitled, key

_STARTS = "source|src|from|origin|sender"
_ENDS = "target|dst|dest|destination|to|receiver|recipient"
_NOUN = r"(node|vertex)?(id|name|label)?"
_PAIRS = [
    (re.compile(f"{_NOUN}({start}){_NOUN}"), re.compile(f"{_NOUN}({end}){_NOUN}"))
    for start, end in [
        (f"{_STARTS}|start", f"{_ENDS}|end"),
        ("parent", "child"),
        ("head", "tail"),
        ("row", "col|column"),
        ("citing", "cited"),
        ("ego", "alter"),
        ("follower", "followee|followed"),
        ("출발|소스|보낸사람|발신자", "도착|타겟|타깃|받는사람|수신자"),
    ]
]
# Neo4j writes :START_ID(Person) and :END_ID(Film), with the kind of node in brackets.
_NEO4J = re.compile(r"(?i).*:(start|end)_id(?:\((.*)\))?")
_NUMBERED = re.compile(
    r"(node|vertex|v|x|id|name|item|entity|gene|protein|interactor|person|user|character|hero"
    r"|actor|author|partner|word|country|city)(id)?[12ab]"
)
_PEOPLE = {"user", "customer", "member", "person", "author", "actor", "student", "reviewer"}
_THINGS = {"item", "movie", "film", "product", "book", "song", "track", "paper", "course", "game"}
_BINDERS = {"drug", "compound", "ligand"}
_PEER = re.compile(r"friend|follow|neighbo|contact|manager|parent|partner|other|cit(ed|ing|es)")


def named_ends(titles: list[str]) -> tuple[str, str] | None:
    """Return titles such as Source and Target, or from_user and to_user."""
    titles = [title for title in titles[:200] if 1 < len(title) < 80 and not title.isdecimal()]
    keys = {title: key(title) for title in titles}
    for start, end in _PAIRS:
        lefts = {title: found for title in titles if (found := start.fullmatch(keys[title]))}
        rights = {title: found for title in titles if (found := end.fullmatch(keys[title]))}
        # Source ID goes with Target ID, and not with Target Name.
        differ = {
            (left, right): lefts[left].group(2, 5) != rights[right].group(2, 5)
            for left in lefts
            for right in rights
        }
        if differ:
            return min(differ, key=differ.__getitem__)
    in_neo4j = {found[1].lower(): title for title in titles if (found := _NEO4J.fullmatch(title))}
    if len(in_neo4j) == 2:
        return in_neo4j["start"], in_neo4j["end"]
    starts, ends = (_by_other_words(titles, side) for side in (_STARTS, _ENDS))
    return next(((starts[words], ends[words]) for words in starts if words in ends), None)


def numbered_ends(titles: list[str]) -> tuple[str, str] | None:
    """Return titles such as gene1 and gene2. Nodes may have such names too."""
    found = [title for title in titles[:200] if _NUMBERED.fullmatch(key(title))]
    is_pair = [key(title)[-1] for title in found] in (["1", "2"], ["a", "b"])
    return (found[0], found[1]) if is_pair else None


def is_end_title(title: str) -> bool:
    return any(pattern.fullmatch(key(title)) for pair in _PAIRS for pattern in pair)


def kind_of(title: str) -> str:
    """What a column's nodes are: "user" for userId. It is "" where the title does not say."""
    if found := _NEO4J.fullmatch(title):
        return found[2] or ""
    if is_untitled(title) or is_end_title(title):
        return ""
    words = " ".join(filter(None, (word.rstrip("0123456789") for word in words_of(title))))
    return re.sub(r"(^|\s|(?<=...))(id|idx|index|name)$", "", words)


def are_one_kind(start: str, end: str) -> bool:
    """As in source and target, u and v, caller and callee, or user and friend."""
    one, other = kind_of(start), kind_of(end)
    if _NEO4J.fullmatch(start):
        return one == other or not (one and other)
    if (one, other) == ("u", "i") or (one in _BINDERS and "target" in key(end)):
        return False
    if named_ends([start, end]) or numbered_ends([start, end]) or min(len(one), len(other)) < 2:
        return True
    # It is the last word that names the thing: a "user group" is no user.
    nouns = [re.sub(r" \w$", "", kind).split()[-1] for kind in (one, other)]
    return nouns[0][:4] == nouns[1][:4] or bool(_PEER.search(f"{one} {other}"))


def are_two_kinds(start: str, end: str) -> bool:
    """As in user and item. Ask `are_one_kind` first."""
    kinds = {kind_of(start), kind_of(end)}
    return bool(_NEO4J.fullmatch(start) or (kinds & _PEOPLE and kinds & _THINGS))


def _by_other_words(titles: list[str], side: str) -> dict[str, str]:
    word = re.compile(rf"(?<![a-z])({side})(?![a-z])")
    spaced = {re.sub(r"(?<=[a-z])(?=[A-Z])", " ", title).lower(): title for title in titles}
    return {key(word.sub("", each)): title for each, title in spaced.items() if word.search(each)}
