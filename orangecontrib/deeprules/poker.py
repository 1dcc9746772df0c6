"""The data of the published experiments: hands of cards, and whether two share a rank."""

import math
from numbers import Integral
from typing import NamedTuple

import numpy as np
from Orange.data import DiscreteVariable, Domain, Table

MAX_CARDS = 100
MAX_RANKS = MAX_SUITS = 100
#: Hands times cards. A card takes 16 bytes, so the largest table takes 800 MB.
MAX_DEALT_CARDS = 50_000_000
# Hands are dealt in blocks that stay in the processor's cache.
_BLOCK = 16_384


class Deck(NamedTuple):
    """A hand is an ordered draw of `cards` different cards from `ranks` times `suits`."""

    cards: int
    ranks: int
    suits: int

    @property
    def n_hands(self) -> int:
        return math.perm(self.ranks * self.suits, self.cards)

    @property
    def n_pairs(self) -> int:
        """The number of hands in which at least two cards share a rank."""
        return self.n_hands - math.perm(self.ranks, self.cards) * self.suits**self.cards

    @property
    def max_rows(self) -> int:
        return MAX_DEALT_CARDS // self.cards

    def check(self) -> None:
        for name, low, high in (
            ("cards", 2, MAX_CARDS),
            ("ranks", 1, MAX_RANKS),
            ("suits", 1, MAX_SUITS),
        ):
            value = getattr(self, name)
            if not isinstance(value, Integral) or not low <= value <= high:
                raise ValueError(f"{name} must be an integer from {low} to {high}, not {value!r}.")


PRESETS = {
    "pairs2": Deck(2, 2, 3),
    "pairs3": Deck(3, 4, 2),
    "pairs4": Deck(4, 6, 2),
    "pairs4a": Deck(4, 6, 2),
}


def poker_pairs(
    cards: int = 5,
    ranks: int = 13,
    suits: int = 4,
    sample: int | None = None,
    random_state: int | None = 0,
) -> Table:
    """Every hand of a deck, or `sample` hands that are dealt independently of each other."""
    deck = Deck(cards, ranks, suits)
    deck.check()
    if cards > ranks * suits:
        raise ValueError(f"A deck of {ranks * suits} cards cannot deal {cards}.")
    n_rows = deck.n_hands if sample is None else sample
    if n_rows > deck.max_rows:
        raise ValueError("Too many hands. Take a sample.")
    random = np.random.default_rng(random_state)
    choices = [ranks * suits - card for card in range(cards)]
    x, y = np.empty((n_rows, 2 * cards)), np.empty(n_rows)
    for start in range(0, n_rows, _BLOCK):
        stop = min(start + _BLOCK, n_rows)
        if sample is None:
            hands = np.array(np.unravel_index(np.arange(start, stop), choices), np.int16)
        else:
            hands = np.array(
                [random.integers(n, size=stop - start, dtype=np.int16) for n in choices]
            )
        for card in reversed(range(cards - 1)):
            hands[card + 1 :] += hands[card + 1 :] >= hands[card]
        rank, suit = np.divmod(hands, suits)
        x[start:stop, 0::2], x[start:stop, 1::2] = rank.T, suit.T
        y[start:stop] = np.any([(rank[:card] == rank[card]).any(0) for card in range(1, cards)], 0)
    columns = [
        DiscreteVariable(f"{name}{card + 1}", [str(value + 1) for value in range(count)])
        for card in range(cards)
        for name, count in (("rank", ranks), ("suit", suits))
    ]
    return Table.from_numpy(Domain(columns, DiscreteVariable("pair", ("no", "yes"))), x, y)


def poker_preset(name: str) -> tuple[Table, Table | None]:
    """One of the paper's data sets, and the hands that it holds out: only pairs4a has any."""
    if name not in PRESETS:
        raise ValueError(f"name must be one of {', '.join(PRESETS)}, not {name!r}.")
    data = poker_pairs(*PRESETS[name])
    data.name = name
    if name != "pairs4a":
        return data, None
    is_six = data.X[:, 0::2] == 5
    held_out = is_six[:, 0] & is_six[:, 3]
    return data[(data.Y == 0) | ((is_six.sum(axis=1) == 2) & ~held_out)], data[held_out]
