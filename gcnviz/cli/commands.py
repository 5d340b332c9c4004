"""The commands and their flags."""

import gc
from pathlib import Path
from typing import Annotated

import typer

from gcnviz.cli.options import (
    Assignments,
    DataDir,
    Json,
    Nodes,
    ProjectFile,
    SourceName,
    opened,
    paths_of,
    source_of,
    with_settings,
)
from gcnviz.errors import UserError
from gcnviz.settings import FLAGS, Laplacian

app = typer.Typer(
    help="A laboratory for graph convolutional networks. With no command, it opens in the browser.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)


@app.command()
def serve(
    source: SourceName = "karate",
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="By default, the first free one from 8501.")
    ] = None,
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="Where to listen.")] = "127.0.0.1",
    public_url: Annotated[
        str,
        typer.Option(
            metavar="URL",
            envvar="GCNVIZ_PUBLIC_URL",
            help="The address that visitors use, behind a proxy.",
        ),
    ] = "",
    no_browser: Annotated[
        bool, typer.Option("--no-browser", help="Only print the address.")
    ] = False,
    lessons: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", exists=True, file_okay=False, help="A folder of your own lessons."
        ),
    ] = None,
    nodes: Nodes = None,
    assignments: Assignments = None,
    data_dir: DataDir = None,
) -> None:
    """Open the app in the browser."""
    gc.disable()  # Imports make no garbage. The server switches it on once they are done.
    from gcnviz.project.token import account_token
    from gcnviz.ui.server import run
    from gcnviz.ui.server.access import Access
    from gcnviz.ui.server.launch import Launch

    access = Access(host, public_url)
    launch = Launch.of(source_of(source, nodes, assignments), data_dir, lessons)
    if access.is_for_this_machine and launch.shows_a_file:
        access = Access(host, token=account_token())
    run(launch, access, port, open_browser=not no_browser)


@app.command()
def info(
    source: SourceName,
    nodes: Nodes = None,
    assignments: Assignments = None,
    data_dir: DataDir = None,
    as_json: Json = False,
) -> None:
    """Count what is in a graph, and say how it was read."""
    from gcnviz.cli import reports

    reports.show_info(opened(source_of(source, nodes, assignments), data_dir), as_json)


@app.command()
def spectrum(
    source: SourceName,
    count: Annotated[int, typer.Option("-k", min=1, help="How many eigenvalues.")] = 10,
    laplacian: Annotated[
        Laplacian, typer.Option(help="I − D^-1/2 A D^-1/2, or D − A.")
    ] = Laplacian.NORMALIZED,
    nodes: Nodes = None,
    assignments: Assignments = None,
    data_dir: DataDir = None,
    as_json: Json = False,
) -> None:
    """Print the smallest eigenvalues of the Laplacian, and the largest."""
    from gcnviz.cli import reports

    data = opened(source_of(source, nodes, assignments), data_dir).data
    reports.show_spectrum(data, count, laplacian, as_json)


@app.command()
@with_settings(*FLAGS)
def train(
    source: SourceName,
    seeds: Annotated[
        int, typer.Option(min=1, max=10_000, help="Runs, each with the next seed.")
    ] = 1,
    save: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", dir_okay=False, help="Keep the first seed's run as a .gcnviz project."
        ),
    ] = None,
    nodes: Nodes = None,
    assignments: Assignments = None,
    data_dir: DataDir = None,
    as_json: Json = False,
    **flags: str | None,
) -> None:
    """Train a model and print its test score. The defaults depend on the data."""
    chosen = source_of(source, nodes, assignments, flags)
    if save:
        from gcnviz.project.saving import check_destination

        check_destination(save, paths_of(source, chosen, nodes))
    project = opened(chosen, data_dir)

    from gcnviz.cli.reports import print_notes
    from gcnviz.cli.training import show_training

    show_training(project, seeds, save, as_json)
    if unused := sorted(project.settings.idle & chosen.choices.keys()):
        print_notes([f"{project.settings.model} has no use for {', '.join(unused)}."])


@app.command()
@with_settings(*FLAGS, "folds")
def compare(
    source: SourceName,
    seeds: Annotated[
        int | None, typer.Option(min=1, max=10_000, help="Repeats: 3, or with --folds 1.")
    ] = None,
    workers: Annotated[
        int | None,
        typer.Option(min=1, max=256, help="Local processes; by default one a core, up to 8."),
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="A Dask scheduler to run on instead.")
    ] = None,
    nodes: Nodes = None,
    assignments: Assignments = None,
    data_dir: DataDir = None,
    as_json: Json = False,
    **flags: str | None,
) -> None:
    """Train every combination of comma lists, such as --model gcn,mlp."""
    if workers and scheduler:
        raise UserError("--workers and --scheduler name two places to run; give one of them.")
    chosen = source_of(source, nodes, assignments, flags)

    from gcnviz.cli.training import show_comparison

    show_comparison(chosen, data_dir, seeds, workers, scheduler, as_json)


@app.command()
def predict(
    project: ProjectFile,
    source: SourceName,
    nodes: Nodes = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", dir_okay=False, help="By default, standard output."),
    ] = None,
    assignments: Assignments = None,
    data_dir: DataDir = None,
) -> None:
    """Apply a saved model to a new graph, and write its predictions as CSV."""
    chosen = source_of(source, nodes, assignments)

    from gcnviz.cli.models import show_predictions

    show_predictions(project, chosen, data_dir, out, paths_of(source, chosen, nodes))


@app.command()
def export(
    project: ProjectFile,
    folder: Annotated[Path, typer.Argument(metavar="DIR", file_okay=False, help="Where to write.")],
) -> None:
    """Write a saved model as a PyTorch Geometric script, with its weights and its graph."""
    from gcnviz.cli.models import export_script

    export_script(project, folder)
