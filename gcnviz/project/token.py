"""The secret that keeps this machine's other accounts out of a server on a user's own data."""

import html
import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

from platformdirs import user_state_path

from gcnviz.errors import UserError

_LETTERS = 48


def account_token() -> str:
    """It is kept, so that open tabs and bookmarks outlive a restart."""
    path = user_state_path("gcnviz") / "token"
    with suppress(OSError, ValueError):
        token = path.read_text("ascii")
        is_exposed = os.name == "posix" and path.stat().st_mode & 0o077
        if len(token) == _LETTERS and token.isalnum() and not is_exposed:
            return token
    token = secrets.token_hex(_LETTERS // 2)
    _write_privately(path, token)
    return token


def private_redirect(address: str, port: int) -> str:
    """Return a page that leads to `address`, as any account can read a browser's command line."""
    path = user_state_path("gcnviz") / f"open-{port}.html"
    _write_privately(path, f'<meta http-equiv="refresh" content="0; url={html.escape(address)}">')
    return path.as_uri()


def _write_privately(path: Path, text: str) -> None:
    try:
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile("w", dir=path.parent, delete=False) as draft:
            draft.write(text)
        Path(draft.name).replace(path)
    except OSError as error:
        raise UserError(
            f"The token cannot be kept in {path.parent} ({error.strerror}); make that folder "
            "writable, or name another in XDG_STATE_HOME."
        ) from None
