"""Finding a browser for the tests. Run as a script, it installs one if need be."""

import os
import shutil
import sys

from playwright.sync_api import Error, sync_playwright

from tests.installing import can_use_apt, install_if_missing

NO_BROWSER = "No Chromium or Chrome could be found or installed, so the browser tests cannot run."
# The shell has no windows of its own to build, and opens a page in two thirds of the time.
_SHELL = "chromium-headless-shell"
_NAMES = (_SHELL, "chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
_QUIET = ("--disable-gpu", "--disable-quic", "--disable-background-networking")


SHORT_LIVED = (
    "--js-flags=--no-opt --no-maglev --min-semi-space-size=64 --initial-old-space-size=512"
)
"""A test's page is closed before optimising its scripts, or collecting its garbage, would pay."""


def launch(playwright, *flags):
    """Return a browser from PATH, else Playwright's own, else None."""
    for path in [*filter(None, map(shutil.which, _NAMES)), None]:
        try:
            return playwright.chromium.launch(executable_path=path, args=[*_QUIET, *flags])
        except Error:
            continue
    return None


def _is_available():
    with sync_playwright() as playwright:
        return launch(playwright) is not None


def _installers():
    yield "Playwright's Chromium", [[sys.executable, "-m", "playwright", "install", "chromium"]]
    if can_use_apt():
        yield f"Debian's {_SHELL}", [["apt-get", "update"], ["apt-get", "install", "-y", _SHELL]]


def main():
    if not install_if_missing(_is_available, _installers(), "for the browser tests"):
        print(NO_BROWSER, file=sys.stderr)
        sys.exit(1 if os.environ.get("CI") else 0)


if __name__ == "__main__":
    main()
