"""Names for runs, which say how each differs from the others."""

from collections import Counter
from collections.abc import Sequence

from gcnviz.graphs.graph import whole_graph
from gcnviz.settings import SETTINGS, Settings
from gcnviz.training.run import Run
from gcnviz.ui.session.documents import Document
from gcnviz.wording import counted

_COUNTED = {
    "layers": "layer",
    "epochs": "epoch",
    "clusters": "cluster",
    "levels": "level",
    "hops": "hop",
    "attention_heads": "attention head",
}
_NAMED_BY_VALUE = ("model", "aggregation", "activation", "target")
_NOT_NAMED = ("task", "device")


def names_of(runs: Sequence[tuple[Document, Run, str]]) -> list[str]:
    """Each run comes with the name that it has been given, or "". No two names are the same."""
    everyone = [(document, run) for document, run, _ in runs]
    names, seen = [], Counter[str]()
    for document, run, given in runs:
        name = given or _by_its_differences(document, run, everyone)
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return names


def _by_its_differences(
    document: Document, run: Run, everyone: Sequence[tuple[Document, Run]]
) -> str:
    if run.is_recorded:
        return document.title
    settings, documents = run.settings, [each for each, _ in everyone]
    relatives = [
        other.settings
        for each, other in everyone
        if each.lineage == document.lineage and not other.is_recorded
    ]
    parts = _of_the_data(document, documents)
    if any(each.task is not settings.task for each in relatives):
        parts.append(settings.task.replace("-", " "))
    rivals = [each for each in relatives if each.task is settings.task]
    # What follows from another model's recipe is no difference of its own.
    differing = {"model"} if any(each.model != settings.model for each in rivals) else set()
    for rival in rivals:
        differing.update(settings.changes_from(document.changed(rival, {"model": settings.model})))
    varying = [name for name in SETTINGS if name in differing - {*_NOT_NAMED, *settings.idle}]
    # A name changes least, as others come and go, if it goes by what is unusual.
    chosen = document.choices_for(settings)
    unusual = [name for name in varying if name in chosen]
    parts += [_in_words(settings, name) for name in unusual or varying]
    return ", ".join(parts) or document.title


def _of_the_data(document: Document, documents: Sequence[Document]) -> list[str]:
    others = [each for each in documents if each.data.content_key != document.data.content_key]
    if not others:
        return []
    namesakes = [each for each in others if each.title == document.title]
    if not namesakes:
        return [document.title]
    if document.catalogue_name and document.source:
        theirs = [each.source.parameters for each in namesakes if each.source]
        own = document.source.parameters.items()
        differing = [f"{k} {v}" for k, v in own if any(each.get(k) != v for each in theirs)]
        return [document.title, *differing]
    return [document.title, counted(whole_graph(document.data).edge_count, "edge")]


def _in_words(settings: Settings, name: str) -> str:
    option, value = SETTINGS[name], getattr(settings, name)
    label = option.label[0].lower() + option.label[1:]
    if name in _COUNTED:
        return counted(value, _COUNTED[name])
    if isinstance(value, bool):
        return f"{label} {'on' if value else 'off'}"
    if name in _NAMED_BY_VALUE and value not in ("", "none"):
        return str(value)
    if not value and (option.zero_means or name == "target"):
        return f"{label}: {option.zero_means or 'as usual'}"
    return f"{label} {value}"
