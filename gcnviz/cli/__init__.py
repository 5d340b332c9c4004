"""The command line. Heavy imports wait inside the commands, so that `--help` is quick."""

import signal
import sys

import typer

from gcnviz.cli.commands import app
from gcnviz.errors import UserError

_BAD_INPUT = 2


def main(arguments: list[str] | None = None) -> None:
    """Run a command, `serve` if none is named. Bad input exits with 2 and one line."""
    if arguments is None:  # To exit in good order is to stop any workers, and remove their locks.
        signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    words = sys.argv[1:] if arguments is None else arguments
    command = typer.main.get_group(app)
    if not words or words[0] not in (*command.commands, "--help", "-h"):
        words = ["serve", *words]
    try:
        sys.exit(command.main(words, "gcnviz", standalone_mode=False))
    except UserError as error:
        message = str(error)
    except typer.TyperException as error:
        message = error.format_message()
    print(" ".join(message.splitlines()), file=sys.stderr)
    sys.exit(_BAD_INPUT)
