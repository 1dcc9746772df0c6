"""The size at which a widget's window first opens."""

from AnyQt.QtWidgets import QWidget

_MOST_OF_SCREEN = 0.9


def take_hinted_size(window: QWidget) -> None:
    """Qt would stop at two thirds of the screen, which on a laptop hides controls."""
    room = window.screen().availableSize() * _MOST_OF_SCREEN
    window.resize(window.sizeHint().boundedTo(room))
