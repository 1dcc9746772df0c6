"""The data of the published experiments: hands of cards, and whether two share a rank."""

import math
from collections.abc import Callable
from decimal import Decimal
from typing import NamedTuple

import numpy as np
from Orange.data import DiscreteVariable, Domain, Table

from ..core.parameters import check_choice, check_integer

#: The lowest and highest value of each part of a deck.
RANGES = {"cards": (2, 100), "ranks": (1, 100), "suits": (1, 100)}
#: Hands times cards. A card takes 16 bytes, so the columns of the largest table take 800 MB.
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

    def check(self, sample: int | None = None) -> None:
        """Raise a ValueError if the deck cannot deal a hand, or the table would be too large."""
        size, limit = self.ranks * self.suits, MAX_DEALT_CARDS // self.cards
        if self.cards > size:
            raise ValueError(
                f"A hand of {self.cards} cards cannot be dealt from a deck of {size}. "
                "Add ranks or suits, or deal fewer cards."
            )
        if sample is None and self.n_hands > limit:
            raise ValueError(
                f"The deck has {count_text(self.n_hands)} hands, and the limit is {limit:,}. "
                "Take a sample instead."
            )
        if sample is not None and sample > limit:
            raise ValueError(f"A sample of {self.cards}-card hands has at most {limit:,} rows.")


class Preset(NamedTuple):
    """One of the paper's data sets."""

    deck: Deck
    #: Whether it keeps only the pairs of the top rank, and holds out those of the first and the
    #: last card. Such a deck has two suits.
    holds_out: bool = False

    def counts(self) -> tuple[int, int, int]:
        """The number of rows, of pairs among them, and of held-out hands."""
        deck = self.deck
        if not self.holds_out:
            return deck.n_hands, deck.n_pairs, 0
        held_out = 2 * math.perm(2 * deck.ranks - 2, deck.cards - 2)
        pairs = held_out * (math.comb(deck.cards, 2) - 1)
        return deck.n_hands - deck.n_pairs + pairs, pairs, held_out


PRESETS = {
    "pairs2": Preset(Deck(2, 2, 3)),
    "pairs3": Preset(Deck(3, 4, 2)),
    "pairs4": Preset(Deck(4, 6, 2)),
    "pairs4a": Preset(Deck(4, 6, 2), holds_out=True),
}


def poker_pairs(
    cards: int = 5,
    ranks: int = 13,
    suits: int = 4,
    sample: int | None = None,
    random_state: int | None = 0,
    progress_callback: Callable[[float], None] | None = None,
) -> Table:
    """Every hand of a deck, or `sample` hands, each dealt from a newly shuffled deck.

    The columns are rank1, suit1, rank2, …, and the class `pair` is "yes" where two cards share a
    rank. `progress_callback` receives the share that is done, and may raise to cancel.

    >>> len(poker_pairs(cards=3, ranks=4, suits=2))
    336
    """
    for name, value in zip(RANGES, (cards, ranks, suits), strict=True):
        check_integer(name, value, *RANGES[name])
    check_integer("sample", sample, 1, optional=True)
    check_integer("random_state", random_state, 0, optional=True)
    deck = Deck(int(cards), int(ranks), int(suits))  # NumPy's integers would overflow.
    deck.check(sample)

    n_rows = deck.n_hands if sample is None else sample
    random = np.random.default_rng(random_state)
    choices = [deck.ranks * deck.suits - dealt for dealt in range(deck.cards)]
    x, y = np.empty((n_rows, 2 * deck.cards)), np.empty(n_rows)
    for start in range(0, n_rows, _BLOCK):
        if progress_callback is not None:
            progress_callback(start / n_rows)
        stop = min(start + _BLOCK, n_rows)
        if sample is None:
            picks = list(np.unravel_index(np.arange(start, stop), choices))
        else:
            picks = [random.integers(count, size=stop - start) for count in choices]
        rank, suit = np.divmod(_deal(np.array(picks, np.int16)), deck.suits)
        x[start:stop, 0::2], x[start:stop, 1::2] = rank.T, suit.T
        repeats = [(rank[:card] == rank[card]).any(axis=0) for card in range(1, deck.cards)]
        y[start:stop] = np.any(repeats, axis=0)
    table = Table.from_numpy(_domain(deck), x, y)
    table.name = "poker pairs"
    return table


def poker_preset(name: str) -> tuple[Table, Table | None]:
    """One of the paper's data sets, and the hands that it holds out: only pairs4a has any.

    >>> [len(hands) for hands in poker_preset("pairs4a")]
    [6660, 180]
    """
    check_choice("name", name, PRESETS)
    deck, holds_out = PRESETS[name]
    data = poker_pairs(*deck)
    data.name = name
    if not holds_out:
        return data, None
    is_top = data.X[:, 0::2] == deck.ranks - 1
    is_held_out = is_top[:, 0] & is_top[:, -1]
    held_out = data[is_held_out]
    held_out.name = f"{name}, held out"
    return data[(data.Y == 0) | ((is_top.sum(axis=1) == 2) & ~is_held_out)], held_out


def count_text(count: int) -> str:
    """A number of hands, which can have hundreds of digits."""
    return f"{count:,}" if count < 10**15 else f"{Decimal(count):.1e}"


def _deal(picks: np.ndarray) -> np.ndarray:
    """Turn each card's place among those still in the deck into its place in the whole deck."""
    for card in reversed(range(len(picks) - 1)):
        picks[card + 1 :] += picks[card + 1 :] >= picks[card]
    return picks


def _domain(deck: Deck) -> Domain:
    columns = [
        DiscreteVariable(f"{name}{card + 1}", [str(value + 1) for value in range(count)])
        for card in range(deck.cards)
        for name, count in (("rank", deck.ranks), ("suit", deck.suits))
    ]
    return Domain(columns, DiscreteVariable("pair", ("no", "yes")))
