"""The server of `gcnviz.show`. It ends with its parent, even one that is killed.

Its arguments are the parent's process number, the port, a private folder, whether to open a
browser, and the source. With a blank source it follows the recording that is sent to the folder.
"""

import os
import shutil
import sys
import time
from concurrent.futures import Future
from dataclasses import replace
from pathlib import Path
from threading import Thread

from gcnviz.cli.options import source_of
from gcnviz.errors import UserError
from gcnviz.long_work import wait_for_the_end_of
from gcnviz.sources.catalogue.downloads import data_folder
from gcnviz.ui.server import engine_is_loaded, run
from gcnviz.ui.server.access import Access
from gcnviz.ui.server.launch import Launch

_PAUSE = 0.1


def _exit_with(parent: int, folder: Path) -> None:
    wait_for_the_end_of(parent)
    shutil.rmtree(folder, ignore_errors=True)
    os._exit(0)


def _launch_on(source: str) -> Launch:
    return Launch.of(source_of(source, None, None), data_folder())


def _follow(folder: Path, launch: Future[Launch]) -> None:
    engine_is_loaded.wait()
    from gcnviz.project.recording.relay import FIRST, take_news

    while not (folder / FIRST).exists():
        time.sleep(_PAUSE)
    first = _launch_on(str(folder / FIRST))
    document = replace(first.document, title="your script", family="your script")
    assert document.recording is not None
    document.recording.news_at = time.monotonic()
    launch.set_result(replace(first, document=document))
    while True:
        take_news(folder, document.recording, document.data)
        time.sleep(_PAUSE)


def main(parent: str, port: str, private: str, browser: str, source: str) -> None:
    folder, launch = Path(private), Future[Launch]()
    Thread(target=_exit_with, args=(int(parent), folder), daemon=True).start()
    try:
        if source:
            launch.set_result(_launch_on(source))
        else:
            Thread(target=_follow, args=(folder, launch), daemon=True).start()
        access = Access("127.0.0.1", token=(folder / "token").read_text())
        run(launch, access, int(port), open_browser=bool(browser))
    except UserError as error:
        sys.exit(str(error))


main(*sys.argv[1:])
