"""What `train` prints, and its progress bar."""

import json
from dataclasses import asdict

from rich.console import Console
from rich.progress import Progress

from gcnviz.cli.reports import print_notes, print_rows, whole_graph
from gcnviz.graphs.graph import Dataset
from gcnviz.settings import Settings
from gcnviz.training.scores import score_seed, summarize


def show_training(data: Dataset, settings: Settings, seeds: int, as_json: bool) -> None:
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as progress:
        bar = progress.add_task("Training", total=seeds * settings.epochs)
        scores = []
        for done, seed in enumerate(range(settings.seed, settings.seed + seeds)):
            progress.update(bar, completed=done * settings.epochs)
            scores.append(
                score_seed(data, settings.updated({"seed": seed}), lambda: progress.advance(bar))
            )
    summary = summarize(settings, scores)

    if as_json:
        print(json.dumps(asdict(summary)))
    else:
        print_rows(
            {
                f"test {summary.metric}": f"{summary.mean:.4f} ± {summary.std:.4f}",
                "each seed": " ".join(f"{score:.4f}" for score in summary.runs),
                **{f"{name} baseline": f"{score:.4f}" for name, score in summary.baselines.items()},
                "ms per epoch": f"{summary.ms_per_epoch:.2f}",
            }
        )
    print_notes([*whole_graph(data).notes, *scores[0].notes])
