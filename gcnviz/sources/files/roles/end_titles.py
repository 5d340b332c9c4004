"""The titles that people give to the two columns with an edge's ends."""

import re

from gcnviz.sources.files.tables.cells import key

_STARTS, _ENDS = (
    "source|src|from|origin|sender",
    "target|dst|dest|destination|to|receiver|recipient",
)
_NOUN = r"(node|vertex)?(id|name|label)?"
_PAIRS = [
    (re.compile(f"{_NOUN}({start}){_NOUN}"), re.compile(f"{_NOUN}({end}){_NOUN}"))
    for start, end in [
        (f"{_STARTS}|start", f"{_ENDS}|end"),
        ("parent", "child"),
        ("head", "tail"),
        ("citing", "cited"),
        ("ego", "alter"),
        ("follower", "followee|followed"),
        ("출발|소스", "도착|타겟|타깃"),
    ]
]
_NUMBERED = re.compile(
    r"(node|vertex|v|x|id|name|item|entity|gene|protein|interactor|person|user|character|hero"
    r"|actor|author|partner|word|country|city)(id)?[12ab]"
)


def named_ends(titles: list[str]) -> tuple[str, str] | None:
    """Return titles such as Source and Target, or from_user and to_user."""
    for patterns in _PAIRS:
        lefts, rights = ({t: m for t in titles if (m := p.fullmatch(key(t)))} for p in patterns)
        # Source ID goes with Target ID, and not with Target Name.
        pairs = {
            (s, e): lefts[s].group(2, 5) != rights[e].group(2, 5) for s in lefts for e in rights
        }
        if pairs:
            return min(pairs, key=pairs.__getitem__)
    starts, ends = (_by_other_words(titles, side) for side in (_STARTS, _ENDS))
    return next(((starts[words], ends[words]) for words in starts if words in ends), None)


def numbered_ends(titles: list[str]) -> tuple[str, str] | None:
    """Return titles such as gene1 and gene2. Nodes may have such names too."""
    found = [title for title in titles if _NUMBERED.fullmatch(key(title))]
    is_pair = [key(title)[-1] for title in found] in (["1", "2"], ["a", "b"])
    return (found[0], found[1]) if is_pair else None


def _by_other_words(titles: list[str], side: str) -> dict[str, str]:
    word = re.compile(rf"(?<![a-z])({side})(?![a-z])")
    spaced = {re.sub(r"(?<=[a-z])(?=[A-Z])", " ", title).lower(): title for title in titles}
    return {key(word.sub("", each)): title for each, title in spaced.items() if word.search(each)}
