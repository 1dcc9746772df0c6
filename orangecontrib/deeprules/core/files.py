"""Files that are written whole or not at all."""

import os
import shutil
import tempfile
from pathlib import Path


def write_whole(path: str | os.PathLike, text: str) -> None:
    """Write a text file. If that fails, a file that was there stays as it was."""
    try:
        _replace(Path(path).resolve(), text.encode())
    except OSError as error:
        # It would name the draft, of which the user knows nothing.
        raise OSError(error.errno, error.strerror or str(error), os.fspath(path)) from None


def _replace(target: Path, content: bytes) -> None:
    with tempfile.TemporaryDirectory(dir=target.parent) as folder:
        draft = Path(folder, target.name)
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
