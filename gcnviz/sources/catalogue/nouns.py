"""What the parts of a catalogue entry are, in everyday words."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Nouns:
    """A `thing` is a node, or in a set a whole graph. Its plural ends in s.

    `question` is what a network has to answer about each graph of a set, and `against_a_sum`
    says why global pooling falls short there, if it is built to.
    """

    thing: str = "node"
    label: str = "class"
    edges: str = "the links between them"
    features: str = "their features"
    question: str = ""
    against_a_sum: str = ""


OF_A_SET = Nouns("graph")
_PAPERS = Nouns("paper", "topic", "which cites which", "their words")
_PAGES = Nouns("web page", "kind", "which links to which", "their words")
_TRADERS = Nouns("trader", edges="who has rated whom")
_PROTEINS = Nouns("protein", question="Is a protein an enzyme?")
NOUNS = {
    "karate": Nouns("club member", "group", "who is friends with whom"),
    "les-miserables": Nouns("character", "group", "who appears with whom"),
    "florentine": Nouns("noble house", "group", "which married into which"),
    "hexagon": Nouns(label="shape"),
    "digits": Nouns("handwritten digit", "value", "which look alike", "their pixels"),
    "image": Nouns("pixel", "part of the picture", "which touch", "their brightness"),
    "digit-graphs": Nouns("handwritten digit", "value", question="Which digit is it?"),
    "regions": Nouns(
        "graph",
        question="Is a graph “flat”, all noise, or “shifted”, with two grids redder and two bluer?",
        against_a_sum="A plain sum mixes red with blue; pooling each grid first does not.",
    ),
    "motifs": Nouns("graph", question="Does a graph have a house: a square with a roof?"),
    "cora": _PAPERS,
    "citeseer": _PAPERS,
    "pubmed": _PAPERS,
    "texas": _PAGES,
    "wisconsin": _PAGES,
    "chameleon": Nouns("article", edges="which links to which", features="their words"),
    "bitcoin-alpha": _TRADERS,
    "bitcoin-otc": _TRADERS,
    "minnesota": Nouns("junction", "quarter of the state", "the roads between them"),
    "mutag": Nouns("molecule", question="Does a molecule cause mutations?"),
    "enzymes": Nouns("enzyme"),
    "proteins": _PROTEINS,
    "dd": _PROTEINS,
}
