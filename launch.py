"""Install Orange and this add-on into .venv, then open the canvas or run the tests.

python3 launch.py                 opens the first example workflow
python3 launch.py test [ARGS]     runs pytest with ARGS
"""

import os
import shlex
import shutil
import subprocess
import sys
import venv
from pathlib import Path

if sys.version_info < (3, 10):  # noqa: UP036
    sys.exit("Orange3-DeepRules needs Python 3.10 or later.")

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
FIRST_EXAMPLE = ROOT / "orangecontrib/deeprules/tutorials/10-first-steps.ows"
FIRST_FIT = """
from Orange.data import Table
from orangecontrib.deeprules import DeepRuleLearner
DeepRuleLearner()(Table("iris"))
"""

# What Qt's wheels load from a Debian or Ubuntu system: for any widget, for reports and help,
# and for a window.
QT_LIBRARIES = """
    libgl1, libegl1, libglib2.0-0t64 | libglib2.0-0, libdbus-1-3, libfontconfig1, libfreetype6,
    libx11-6, libxkbcommon0, libgssapi-krb5-2, libbrotli1, fonts-dejavu-core,

    libnss3, libnspr4, libasound2t64 | libasound2, libexpat1, libgbm1, libudev1, libxcb-dri3-0,
    libxcomposite1, libxdamage1, libxext6, libxfixes3, libxkbfile1, libxrandr2, libxtst6, libxi6,

    libx11-xcb1, libxkbcommon-x11-0, libxcb-cursor0, libxcb-icccm4, libxcb-image0,
    libxcb-keysyms1, libxcb-randr0, libxcb-render0, libxcb-render-util0, libxcb-shape0,
    libxcb-shm0, libxcb-sync1, libxcb-util1, libxcb-xfixes0, libxcb-xinerama0, libxcb-xkb1,
    fonts-symbola
"""


def run(*command: str | Path) -> None:
    """Run a command in the checkout, and stop if it fails."""
    if status := subprocess.call(command, cwd=ROOT):
        sys.exit(status)


def install_qt_libraries() -> None:
    satisfy = ["satisfy", "--no-install-recommends", "--no-remove", " ".join(QT_LIBRARIES.split())]
    trial = subprocess.run(["apt-get", "--simulate", *satisfy], capture_output=True, text=True)
    if trial.returncode or "\nInst " in trial.stdout:
        print("Installing the system libraries that Qt needs, with apt-get.", flush=True)
        apt_get = "apt-get" if os.geteuid() == 0 else "sudo apt-get"
        command = f"{apt_get} update && {apt_get} --yes {shlex.join(satisfy)}"
        # A desktop has most of them, so a user without sudo may well get by.
        if subprocess.call(command, shell=True):
            print(f"Going on without them. If Qt fails, have this run:\n{command}", flush=True)


def install(extras: str) -> None:
    """Skipped when setup.py is as it was at the last install, so that later starts are quick."""
    receipt = VENV / f"installed-{extras}"
    wanted = (ROOT / "setup.py").read_bytes()
    if receipt.exists() and receipt.read_bytes() == wanted:
        return
    if shutil.which("apt-get"):
        install_qt_libraries()
    venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    run(PYTHON, "-m", "pip", "install", "--editable", f".[{extras}]")
    print("Compiling the search, once.", flush=True)
    run(PYTHON, "-c", FIRST_FIT)
    receipt.write_bytes(wanted)


def main(arguments: list[str]) -> None:
    if not arguments:
        install("pyqt6")
        run(PYTHON, "-m", "Orange.canvas", "--no-welcome", FIRST_EXAMPLE)
    elif arguments[0] == "test":
        install("pyqt6,test")
        run(PYTHON, "-m", "pytest", *arguments[1:])
    else:
        sys.exit(__doc__)


if __name__ == "__main__":
    main(sys.argv[1:])
