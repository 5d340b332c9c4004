"""Installing a program that the checks need, in the first of several ways that works."""

import os
import shutil
import subprocess


def can_use_apt():
    return bool(shutil.which("apt-get")) and os.geteuid() == 0


def install_if_missing(is_available, installers, purpose):
    """Return whether the program is there in the end. An installer is a name and its commands."""
    if is_available():
        return True
    environment = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
    for name, commands in installers:
        print(f"Installing {name} {purpose}…", flush=True)
        for command in commands:
            outcome = subprocess.run(
                command, env=environment, capture_output=True, text=True, check=False
            )
        if is_available():
            return True
        print(*(outcome.stdout + outcome.stderr).strip().splitlines()[-3:], sep="\n")
    return False
