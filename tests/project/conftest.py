import pytest

from gcnviz.project.file import read_project
from gcnviz.sources.files.file import File


@pytest.fixture
def saved(tmp_path):
    def reopen(recorder):
        recorder.save(tmp_path / "run.gcnviz")
        return read_project(File.at(tmp_path / "run.gcnviz"))

    return reopen
