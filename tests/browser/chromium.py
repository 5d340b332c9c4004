"""Finding a browser for the tests. Run as a script, it installs one if need be."""

import os
import shutil
import subprocess
import sys

from playwright.sync_api import Error, sync_playwright

NO_BROWSER = "No Chromium or Chrome could be found or installed, so the browser tests cannot run."
_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
_QUIET = ("--disable-gpu", "--disable-quic", "--disable-background-networking")


def launch(playwright):
    """Return a browser from PATH, else Playwright's own, else None."""
    for path in [*filter(None, map(shutil.which, _NAMES)), None]:
        try:
            return playwright.chromium.launch(executable_path=path, args=_QUIET)
        except Error:
            continue
    return None


def _is_available():
    with sync_playwright() as playwright:
        return launch(playwright) is not None


def _installers():
    yield "Playwright's Chromium", [[sys.executable, "-m", "playwright", "install", "chromium"]]
    if shutil.which("apt-get") and os.geteuid() == 0:
        yield "Debian's chromium", [["apt-get", "update"], ["apt-get", "install", "-y", "chromium"]]


def main():
    if _is_available():
        return
    environment = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
    for name, commands in _installers():
        print(f"Installing {name} for the browser tests…", flush=True)
        for command in commands:
            outcome = subprocess.run(
                command, env=environment, capture_output=True, text=True, check=False
            )
        if _is_available():
            return
        print(*(outcome.stdout + outcome.stderr).strip().splitlines()[-3:], sep="\n")
    print(NO_BROWSER, file=sys.stderr)
    sys.exit(1 if os.environ.get("CI") else 0)


if __name__ == "__main__":
    main()
