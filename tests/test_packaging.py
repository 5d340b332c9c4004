import os
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path
from urllib.request import urlopen

from tests.browser.serving import ROOT, serving


def test_the_launcher_and_streamlit_run_have_one_configuration():
    packaged = (ROOT / "gcnviz/ui/streamlit.toml").read_text()
    assert packaged == (ROOT / ".streamlit/config.toml").read_text()


def test_the_wheel_has_every_file_and_serves_outside_the_checkout(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")

    def files(root: Path):
        found = (root / "gcnviz").rglob("*")
        return {
            f.relative_to(root) for f in found if f.is_file() and f.parent.name != "__pycache__"
        }

    manual = {"gcnviz" / f.relative_to(ROOT) for f in (ROOT / "docs").rglob("*") if f.is_file()}
    assert files(tmp_path / "site") == files(ROOT) | manual
    (tmp_path / "site/gcnviz/ui/components/static/wire.js").write_text("from the wheel")
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    with serving(cwd=tmp_path, env=environment) as address:
        assert urlopen(f"{address}/_gcnviz/static/wire.js").read() == b"from the wheel"
        assert b"<h1" in urlopen(f"{address}/_gcnviz/manual/tutorial.md").read()


def test_the_source_distribution_leaves_out_what_the_checks_install_and_generate(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "sdist", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    with tarfile.open(next(tmp_path.glob("*.tar.gz"))) as sdist:
        top = {Path(name).parts[1] for name in sdist.getnames()}
    assert {"gcnviz", "package-lock.json"} <= top
    assert not {"node_modules", "build"} & top
