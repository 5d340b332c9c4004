"""What `predict` and `export` do with a saved model."""

import sys
from dataclasses import replace
from pathlib import Path

from gcnviz.cli.reports import print_notes
from gcnviz.errors import UserError
from gcnviz.project.file import open_source, read_project
from gcnviz.project.predicting import MAY_SCORE_LOWER, TrainedModel
from gcnviz.project.saving import PREDICTIONS, check_destination, write_whole
from gcnviz.project.script import SCRIPT, export
from gcnviz.settings import SETTINGS
from gcnviz.sources.files.file import File
from gcnviz.sources.source import Source
from gcnviz.sources.spreadsheets import csv_encoding, table_bytes


def show_predictions(
    project: Path, source: Source, data_dir: Path | None, out: Path | None, inputs: list[Path]
) -> None:
    if settings := [name for name in source.choices if name in SETTINGS]:
        raise UserError(f"A saved model keeps its {settings[0]}; --set takes only roles here.")
    if out:
        check_destination(out, [project, *inputs], PREDICTIONS)
    model = _model_in(project)
    model.check_it_carries_over()
    predictions = model.predict(open_source(replace(source, like=model.graph), data_dir).data)
    content = table_bytes(predictions.table, encoding="utf-8")
    if out:
        text = content.decode()
        write_whole(text.encode(csv_encoding([text])), out)
    else:
        sys.stdout.buffer.write(content)
    print_notes([*predictions.notes, MAY_SCORE_LOWER])


def export_script(project: Path, folder: Path) -> None:
    export(_model_in(project), folder)
    print(f"Wrote {folder / SCRIPT}. Run it with Python to get predictions.csv.")


def _model_in(path: Path) -> TrainedModel:
    return TrainedModel.of(read_project(File.at(path.expanduser())))
