"""Install the last commit in every way that users do, and check each install.

    python scripts/check_release.py [VENV]

For Linux, with git and Qt's system libraries. VENV is made if it is absent, and may be reused.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
NAME = "Orange3-DeepRules"
OTHER_ADD_ON, OTHER_WIDGET = "Orange3-Associate", "Association Rules"
TESTS = ("conftest.py", "workflows.py", "test_installation.py")
# Root may write to a read-only folder, unless it gives up that right.
AS_USER = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []


class Release:
    def __init__(self, scratch: Path, environment: Path) -> None:
        self.scratch, self.environment = scratch, environment
        self.python = environment / "bin" / "python"
        self.clone = scratch / "clone"
        self.run("git", "clone", "--quiet", ROOT, self.clone)
        for name in TESTS:
            shutil.copy(self.clone / "tests" / name, scratch)

    def run(self, *command: str | Path, **variables: str) -> None:
        subprocess.run(command, cwd=self.scratch, env=os.environ | variables, check=True)

    def pip(self, *arguments: str | Path) -> None:
        self.run(self.python, "-m", "pip", "--quiet", "--disable-pip-version-check", *arguments)

    def uninstall(self) -> None:
        """pip leaves Numba's cache behind, whose folder would hide an editable install."""
        self.pip("uninstall", "--yes", NAME)
        for folder in self.environment.glob("lib/*/site-packages/orangecontrib/deeprules"):
            shutil.rmtree(folder)

    def build(self) -> tuple[Path, Path]:
        """The wheel and the sdist. This also leaves the dependencies installed."""
        self.pip("install", "build")
        self.run(self.python, "-m", "build", "--quiet", "--outdir", "dist", self.clone)
        (wheel,), (sdist,) = (self.scratch.glob(f"dist/*.{kind}") for kind in ("whl", "tar.gz"))
        self.pip("uninstall", "--yes", NAME, OTHER_ADD_ON)
        self.pip("install", f"{wheel}[pyqt6,test]")
        self.uninstall()
        return wheel, sdist

    def check(self, title: str, home: Path, widget: str = "File", **variables: str) -> None:
        """The add-on is imported from under `home` and works, and Orange finds `widget` too."""
        print(f"\n{title}", flush=True)
        probe = (
            "import conftest, workflows, orangecontrib.deeprules as package\n"
            f"assert package.__file__.startswith({str(home)!r}), package.__file__\n"
            f"assert {widget!r} in [widget.name for widget in workflows.registry().widgets()]"
        )
        self.run(*AS_USER, self.python, "-W", "ignore", "-c", probe, **variables)
        self.run(*AS_USER, self.python, "-m", "pytest", "-q", TESTS[-1], **variables)

    def check_install(self, title: str, *source: str | Path, widget: str = "File") -> None:
        self.pip("install", "--no-deps", *source)
        self.check(title, self.clone if "--editable" in source else self.environment, widget)
        self.uninstall()

    def check_read_only(self, wheel: Path) -> None:
        """Numba can write its cache neither beside the code nor in the user's cache folder."""
        folder = self.scratch / "read-only"
        self.pip("install", "--no-deps", "--target", folder, wheel)
        self.run("chmod", "-R", "a-w", folder)
        cache = folder / "cache"
        self.check("Read-only folder", folder, PYTHONPATH=str(folder), XDG_CACHE_HOME=str(cache))
        assert not cache.exists() and not any(folder.rglob("*.nbi")), "The folder was writable."


def main(arguments: list[str]) -> None:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name).resolve()
        environment = Path(arguments[0]).resolve() if arguments else scratch / "venv"
        if not environment.exists():
            venv.create(environment, with_pip=True, symlinks=True)
        release = Release(scratch, environment)
        wheel, sdist = release.build()
        release.check_install("Wheel", wheel)
        release.check_install("Sdist", sdist)
        release.check_install("Git URL", f"git+{release.clone.as_uri()}")
        release.check_install("Editable", "--editable", release.clone)
        release.check_read_only(wheel)
        release.pip("install", "--no-deps", OTHER_ADD_ON)
        for title, *source in (("Wheel", wheel), ("Editable", "--editable", release.clone)):
            release.check_install(f"{title}, beside {OTHER_ADD_ON}", *source, widget=OTHER_WIDGET)
    print("\nEvery install works.")


if __name__ == "__main__":
    main(sys.argv[1:])
