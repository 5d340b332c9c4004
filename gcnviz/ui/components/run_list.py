"""The row of kept runs above the stage: to go back to one, show one beside, or tidy the list."""

import streamlit as st

from gcnviz.figures.numbers import shortened
from gcnviz.ui.components.controls import showing
from gcnviz.ui.components.text import plain
from gcnviz.ui.session.state import remembered
from gcnviz.ui.session.training.kept_runs import KeptRun
from gcnviz.ui.session.workspace import Workspace
from gcnviz.wording import counted

_LONGEST_NAME = 40
_ALONE = 0
"""No run has this number."""


def run_list(workspace: Workspace) -> None:
    """It appears with the second run. Its slot is always there, so the stage is not remounted."""
    runs, slot = workspace.runs, st.container(key="runs")
    names, current = runs.names(), runs.current
    removed: dict[KeptRun, str] = remembered("removed runs", dict)
    if current is None or len(names) + len(removed) < 2:
        return
    by_number = {entry.number: entry for entry in reversed(names)}
    labels = {entry.number: shortened(name, _LONGEST_NAME) for entry, name in names.items()}
    # A widget knows its options by their labels, so it starts afresh when one of them changes.
    scope = str([(each.number, names[each], each.is_pinned) for each in names])

    def as_pill(number: int) -> str:
        pin = ":material/push_pin: " if by_number[number].is_pinned else ""
        return pin + plain(labels[number])

    def choose(number: int) -> None:
        if by_number[number] in runs.kept.entries:
            workspace.choose_run(by_number[number])

    with slot.container(horizontal=True, vertical_alignment="center"):
        st.markdown(":gray[Runs]", width="content")
        st.container(width="stretch", key="pills").pills(
            "Runs",
            list(by_number),
            default=current.number,
            required=True,
            format_func=as_pill,
            label_visibility="collapsed",
            wrap=False,
            **showing(current.number, f"run of {scope}", choose),
        )
        _choose_partner(workspace, current, by_number, labels, scope)
        # Opening it runs the page, to bring its epochs up to date. Closing it makes removal final.
        with st.popover("Manage", key="manage runs", on_change=removed.clear):
            for entry in sorted([*names, *removed], key=lambda each: -each.number):
                _manage(workspace, entry, (names | removed)[entry], removed)
            st.caption(
                "When memory is short, old runs lose every second epoch, and then the oldest go. "
                "A pinned run is never dropped or reset."
            )


def _choose_partner(
    workspace: Workspace,
    current: KeptRun,
    by_number: dict[int, KeptRun],
    labels: dict[int, str],
    scope: str,
) -> None:
    options = {_ALONE: "Side by side: off"} | {
        number: f"Beside {labels[number]}"
        for number, entry in by_number.items()
        if entry is not current and entry.can_be_shown_with(current.data)
    }
    partner = workspace.runs.partner_on(workspace.data)
    chosen, key = partner.number if partner else _ALONE, f"beside {current.number} of {scope}"
    st.selectbox(
        "Side by side",
        options,
        list(options).index(chosen),
        options.__getitem__,
        disabled=len(options) == 1,
        label_visibility="collapsed",
        width=220,
        **showing(chosen, key, lambda number: workspace.show_beside(by_number.get(number))),
    )


def _manage(
    workspace: Workspace, entry: KeptRun, shown_as: str, removed: dict[KeptRun, str]
) -> None:
    """A removed run keeps its row, so that no other slides under a second click."""

    def rename(name: str) -> None:
        entry.name = name.strip()

    def pin() -> None:
        entry.learner.is_pinned = not entry.is_pinned

    def remove_or_put_back() -> None:
        if removed.pop(entry, None):
            workspace.runs.kept.add(entry)
        else:
            removed[entry] = shown_as
            workspace.remove_run(entry)

    is_removed, row = entry in removed, f"managed {entry.number}"
    with st.container(horizontal=True, vertical_alignment="center", width=540, key=row):
        st.text_input(
            f"Name of {plain(shown_as)}",
            entry.name,
            placeholder=shown_as,
            max_chars=_LONGEST_NAME,
            disabled=is_removed,
            label_visibility="collapsed",
            **showing(entry.name, f"name of run {entry.number}", rename),
        )
        st.caption(counted(entry.run.epoch, "epoch"), width=90)
        pinning = "Unpin" if entry.is_pinned else "Pin"
        st.button(pinning, f"pin {entry.number}", on_click=pin, width=70, disabled=is_removed)
        st.button(
            "Put back" if is_removed else "Remove",
            f"remove {entry.number}",
            on_click=remove_or_put_back,
            width=90,
            disabled=entry.is_pinned,
        )
