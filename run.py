"""Set up a private environment in .venv, then start the app or run the tests.

python3 run.py [--host HOST] [--port PORT] [--no-browser]
python3 run.py test [--exhaustive] [pytest's options]
"""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = str(ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))
OLDEST_PYTHON = (3, 11)
PYTEST = ["pytest", "--numprocesses=auto", "--maxprocesses=4", "--dist=worksteal"]


def install(requirements: Path) -> None:
    """Install the pinned packages, unless this very list is installed already."""
    receipt = ENVIRONMENT / f"installed-{requirements.name}"
    wanted = hashlib.sha256(requirements.read_bytes()).hexdigest()
    if receipt.exists() and receipt.read_text() == wanted and Path(PYTHON).exists():
        return
    print(f"Installing {requirements.name} into {ENVIRONMENT.name}. The first time takes a minute or two.", flush=True)
    if subprocess.call([sys.executable, "-m", "venv", str(ENVIRONMENT)]):
        sys.exit("Could not create the environment. On Debian and Ubuntu, install the package python3-venv.")
    if subprocess.call(
        [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "-r", str(requirements)]
    ):
        sys.exit("Could not install the packages. Check the internet connection, and run this command again.")
    receipt.write_text(wanted)


def main() -> int:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(f"PGM Lab needs Python 3.11 or newer, and this is {sys.version.split()[0]}.")
    testing = sys.argv[1:2] == ["test"]
    install(ROOT / ("requirements-dev.txt" if testing else "requirements.txt"))
    command = [*PYTEST, *sys.argv[2:]] if testing else ["pgm_lab", *sys.argv[1:]]
    if testing:
        os.chdir(ROOT)
    os.environ["PYTHONPATH"] = str(ROOT)
    if os.name != "nt":
        os.execv(PYTHON, [PYTHON, "-m", *command])  # so that stopping this process stops the server
    return subprocess.call([PYTHON, "-m", *command])


if __name__ == "__main__":
    sys.exit(main())
