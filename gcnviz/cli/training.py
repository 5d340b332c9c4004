"""What `train` and `compare` print, and their progress bar."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from rich.console import Console
from rich.progress import Progress

from gcnviz.analysis.outcomes.comparison import results_table
from gcnviz.cli.reports import print_notes, print_rows
from gcnviz.errors import UserError
from gcnviz.graphs.graph import Dataset, whole_graph
from gcnviz.project.file import Project, open_source
from gcnviz.project.saving import save_project
from gcnviz.settings import SETTINGS
from gcnviz.settings.option import Value
from gcnviz.sources.recipes import resolve
from gcnviz.sources.source import Source
from gcnviz.training.run import SNAPSHOT_BUDGET
from gcnviz.training.scores import Summary, score_of, summarize, train_to_the_end
from gcnviz.training.splits import seeds_of
from gcnviz.training.sweeps.sweep import Sweep, executor_for, variants
from gcnviz.training.tables.choosing import Choice, as_chosen, choice_for
from gcnviz.training.tables.telltales import note_on_telltales

_OF_A_RECORDING = (
    "A recording does not hold its model, so these scores are of gcnviz's own on its graph."
)


def show_training(project: Project, seeds: int, save: Path | None, as_json: bool) -> None:
    data, settings = project.data, project.settings
    with _progress() as progress:
        runs, scores = seeds_of(settings, seeds), []
        bar = progress.add_task("Training", total=len(runs) * settings.epochs)
        for done, seeded in enumerate(runs):
            progress.update(bar, completed=done * settings.epochs)
            path = None if done else save
            trainer = train_to_the_end(
                data, seeded, lambda: progress.advance(bar), SNAPSHOT_BUDGET if path else 0
            )
            run = trainer.run
            scores.append(score_of(run, choice_for(data, seeded)))
            if path:
                save_project(Project(data, run.settings, run, trainer.checkpoint()), path)
    summary, first = summarize(settings, scores), as_chosen(runs[0], scores[0].choice)

    if as_json:
        print(json.dumps(summary.as_json()))
    else:
        whose = {"model": f"gcnviz's {first.model}"} if project.is_recording else {}
        print_rows(whose | _rows(summary))
    print_notes([*whole_graph(data).notes, *scores[0].notes, *_notes_on_choices(summary.choices)])
    print_notes(filter(None, [note_on_telltales(data, first)]))
    if project.is_recording:
        print_notes([_OF_A_RECORDING])


def _notes_on_choices(choices: Sequence[Choice]) -> list[str]:
    """Each seed chooses for itself, as one seed's validation nodes are another's test nodes."""
    notes = [choice.reason for choice in choices[:1]]
    if len(winners := Counter(choice.winner.title for choice in choices)) > 1:
        counts = ", ".join(f"{title} in {count}" for title, count in winners.most_common())
        notes.append(f"That was the first run. Of all {len(choices)}, it chose {counts}.")
    return notes


def _rows(summary: Summary) -> dict[str, str]:
    precisions = {k: score for k, score in summary.average_precision.items() if k != "model"}
    others = {
        **{f"{name} baseline": score for name, score in summary.baselines.items()},
        **{
            f"test {name}": score
            for name, score in summary.scores.items()
            if name != summary.metric
        },
        **{f"{name} average precision": score for name, score in precisions.items()},
    }
    return {
        f"test {summary.metric}": f"{summary.mean:.4f} ± {summary.std:.4f}",
        "each seed": " ".join(f"{score:.4f}" for score in summary.runs),
        **{name: f"{score:.4f}" for name, score in others.items()},
        "ms per epoch": f"{summary.ms_per_epoch:.2f}",
    }


def show_comparison(
    source: Source,
    data_dir: Path | None,
    seeds: int | None,
    workers: int | None,
    scheduler: str | None,
    as_json: bool,
) -> None:
    # A comma in the target separates the columns of one regression.
    is_generated = isinstance(source.origin, str)
    axes = {
        name: [value] if name in ("target", "task") else str(value).split(",")
        for name, value in source.choices.items()
        if name in SETTINGS or (is_generated and "," in str(value))
    }
    projects: dict[str, Project] = {}

    def data_for(parameters: dict[str, Value]) -> Dataset:
        project = open_source(replace(source, choices={**source.choices, **parameters}), data_dir)
        projects[project.data.content_key] = project
        return project.data

    found = variants(
        axes,
        data_for,
        lambda data, chosen: resolve(data, projects[data.content_key].settings, chosen),
    )
    sweep = Sweep(found, seeds or (1 if found[0].settings.folds else 3))
    pool = executor_for(workers, scheduler, each_needs=sweep.worker_bytes)
    with _progress() as progress, pool as executor:
        bar = progress.add_task("Comparing", total=sweep.total)

        def report() -> bool:
            progress.update(bar, completed=sweep.done)
            return True

        sweep.run(executor, report)

    summaries = sweep.summaries()
    failures = dict.fromkeys(failure for each in summaries for failure in each.failures)
    metrics = [each.metric for each in summaries if each.metric]
    if not metrics:
        raise UserError(next(iter(failures)))
    is_recording = any(project.is_recording for project in projects.values())
    if as_json:
        print(json.dumps([summary.as_json() for summary in summaries]))
    else:
        table = results_table(source.name, summaries)
        if len(set(metrics)) == 1:
            table = table.rename(columns={"mean": f"test {metrics[0]}"})
        if is_recording and "model" not in table:
            table.insert(0, "model", [each.settings.model for each in summaries])
        print(table.to_string(index=False, na_rep="", float_format="{:.4g}".format))
    notes = whole_graph(found[0].data).notes
    print_notes([*notes, *(f"A run failed. {failure}" for failure in failures)])
    print_notes(_notes_on_choices(summaries[0].choices))
    if is_recording:
        print_notes([_OF_A_RECORDING])


def _progress() -> Progress:
    console = Console(stderr=True)
    return Progress(console=console, transient=True, disable=not console.is_terminal)
