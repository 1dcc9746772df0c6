"""The canvas category "Deep Rules"."""

from pathlib import Path

_FOLDER = Path(__file__).parent


def icon_path(name: str) -> str:
    """The path of an icon, relative to this package as Orange wants it.

    Orange inverts an icon for dark palettes if its name ends in "-symbolic".
    """
    # An editable install runs from the checkout, where the icons are at the top.
    folder = "icons" if (_FOLDER / "icons").is_dir() else "../../../icons"
    return f"{folder}/{name}.svg"


NAME = "Deep Rules"
DESCRIPTION = "Learn, read and export short formulas of nested ANDs and ORs."
ICON = icon_path("Category")
BACKGROUND = "#D5C6F2"
PRIORITY = 100

WIDGET_HELP_PATH = ((str(_FOLDER.parent / "help" / "index.html"), None),)
