"""The server of `gcnviz.show`: `PORT SOURCE`. It ends with its parent, even one that is killed."""

import os
import sys
from threading import Thread

from gcnviz.cli.options import source_of
from gcnviz.errors import UserError
from gcnviz.project.token import account_token
from gcnviz.ui.server import default_data_dir, run
from gcnviz.ui.server.access import Access
from gcnviz.ui.server.launch import Launch


def _exit_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)


Thread(target=_exit_with_parent, daemon=True).start()
port, source = sys.argv[1:]
try:
    launch = Launch.of(source_of(source, None, None), default_data_dir())
    run(launch, Access("127.0.0.1", token=account_token()), int(port), open_browser=True)
except UserError as error:
    sys.exit(str(error))
