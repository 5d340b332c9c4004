"""The options that every command shares, and the source that they describe."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gcnviz.errors import UserError
from gcnviz.settings import SETTINGS
from gcnviz.settings.option import Value

if TYPE_CHECKING:
    from gcnviz.project.file import Project
    from gcnviz.sources.source import Source

SourceName = Annotated[
    str,
    typer.Argument(metavar="SOURCE", help="A catalogue name, such as karate, a file or a folder."),
]
ProjectFile = Annotated[
    Path, typer.Argument(metavar="PROJECT", help="A .gcnviz file, as train --save writes one.")
]
Nodes = Annotated[Path | None, typer.Option("--nodes", metavar="FILE", help="A node table.")]
Assignments = Annotated[
    list[str] | None,
    typer.Option(
        "--set",
        metavar="KEY=VALUE",
        help="Any other setting, generator parameter or column role. Repeatable.",
    ),
]
DataDir = Annotated[
    Path | None,
    typer.Option(
        "--data-dir",
        metavar="DIR",
        envvar="GCNVIZ_DATA_DIR",
        file_okay=False,
        help="Where to look for benchmark data before downloading it.",
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON value and nothing else.")]


Command = Callable[..., None]


def with_settings(*names: str) -> Callable[[Command], Command]:
    """Give a command a flag for each of these settings, after its source and in its `**flags`."""

    def decorate(command: Command) -> Command:
        source, *options, _ = signature(command).parameters.values()
        flags = [
            Parameter(
                name, source.kind, default=None, annotation=Annotated[str | None, _flag(name)]
            )
            for name in names
        ]
        command.__dict__["__signature__"] = Signature([source, *flags, *options])
        return command

    return decorate


def _flag(name: str) -> object:
    """The flag for a setting. Without it, the data's own default holds."""
    option = SETTINGS[name]
    metavar = "NAME" if isinstance(option.default, str) else "N"
    choices = f"{option.allowed.capitalize()}." if option.choices else ""
    return typer.Option(metavar=metavar, help=f"{option.help} {choices}".strip() or option.label)


def source_of(
    name: str,
    nodes: Path | None,
    assignments: list[str] | None,
    flags: Mapping[str, str | None] | None = None,
) -> "Source":
    from gcnviz.sources.files.file import File
    from gcnviz.sources.source import Source, locate

    choices: dict[str, Value] = {}
    for assignment in assignments or []:
        key, equals, value = assignment.partition("=")
        if not equals:
            raise UserError(f"--set {assignment!r} has no value; write it as KEY=VALUE.")
        choices[key.strip().lower().replace("-", "_")] = value.strip()
    choices |= {key: value for key, value in (flags or {}).items() if value is not None}
    return Source(locate(name), None if nodes is None else File.at(nodes), choices)


def paths_of(name: str, source: "Source", nodes: Path | None) -> list[Path]:
    """The files that a command reads, and so must not replace."""
    paths = [] if isinstance(source.origin, str) else [Path(name).expanduser()]
    return [*paths, nodes] if nodes else paths


def opened(source: "Source", data_dir: Path | None) -> "Project":
    """Open a source, with the user's choices on top of its own settings."""
    from gcnviz.project.file import open_source

    project = open_source(source, data_dir)
    return replace(project, settings=source.settings(project.data, project.settings))
