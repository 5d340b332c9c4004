"""`gcnviz serve` for `gcnviz.show`. It ends with its parent, even one that is killed."""

import os
import sys
from threading import Thread

from gcnviz.cli import main


def _exit_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)


Thread(target=_exit_with_parent, daemon=True).start()
main(["serve", *sys.argv[1:]])
