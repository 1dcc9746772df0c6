"""Why a row got its class, and what would change it."""

from .changes import Change, Changes
from .explanation import Explanation, explain
from .findings import Blank, Item, Points, Reason, Source

__all__ = [
    "Blank",
    "Change",
    "Changes",
    "Explanation",
    "Item",
    "Points",
    "Reason",
    "Source",
    "explain",
]
