import json

import pytest

from gcnviz.cli import main


@pytest.fixture
def gcnviz(capsys):
    def run(*words):
        with pytest.raises(SystemExit) as stop:
            main([str(word) for word in words])
        return stop.value.code or 0, *capsys.readouterr()

    return run


@pytest.fixture
def answer(gcnviz):
    def run(*words):
        status, out, _ = gcnviz(*words, "--json")
        assert status == 0
        return json.loads(out)

    return run
