"""Which groups of columns to look at, among which rows, and how much work that may take."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ....logic.formula import Formula, count_conditions, depth, scores
from ....logic.frame import Attribute
from ...jit import ensure_compiled
from ..conditions.screening import telling_columns
from ..evolve.reading import brevity
from ..kernels.arrays import Rows, to_tiles
from ..kernels.scanning import scan_tables
from ..kernels.simd import LANES, aligned_words
from ..settings import Settings
from ..training import Training
from .bins import Bins
from .grid import Grid, fit_grid
from .pairs import PairTables, affordable_rows
from .parities import Parities, best_parities
from .synthesis import Synthesis, TooTangled, compacted

#: The most groups from one scan: all pairs of ten columns, and a few larger ones.
_MOST_PAIRS, _MOST_GROUPS = 45, 6
#: A tree of selectors starts from a column that changes what at least so many others say.
_FEWEST_PARTNERS = 5
#: The words of a table's counts that take as long as one parity does.
_WORDS_PER_PARITY = 24


class Lead(NamedTuple):
    """A formula for a class or, if it `is_opposite`, for the rest."""

    formula: Formula
    is_opposite: bool = False


class Scanner:
    """Finds the interactions in one table. `work` is a number of groups of one size."""

    def __init__(self, training: Training, settings: Settings, poll: Callable[[], None]) -> None:
        self._training, self._settings, self._poll = training, settings, poll
        #: The size up to which the first scan tried every group of columns.
        self.order_searched = 0

    @cached_property
    def bins(self) -> Bins:
        ensure_compiled(_warm_up, self._poll)
        # An interaction goes both ways, and these columns may not.
        directed = dict(self._settings.directions)
        free = [a for a in telling_columns(self._training.examples) if a.name not in directed]
        return Bins(self._training, free, self._poll)

    @cached_property
    def _parities(self) -> Parities:
        return Parities(self.bins, self._training, self._poll)

    def tables(self, rows: np.ndarray, target: int, work: float) -> PairTables | None:
        """All pairs of columns among mixed rows, unless there are too many or none."""
        if len(self.bins.attributes) < 2:
            return None
        self._poll()
        sample = affordable_rows(self.bins, rows, _WORDS_PER_PARITY * work)
        if sample is None or not self._training.is_mixed(sample, target):
            return None
        return PairTables(self.bins, self._training, sample, target)

    def has_selector(self, tables: PairTables | None) -> bool:
        return tables is not None and tables.selector(_FEWEST_PARTNERS) is not None

    def pairs(self, tables: PairTables | None, least: float) -> list[list[Attribute]]:
        return self._attributes(tables.hidden_pairs(least)[:_MOST_PAIRS] if tables else [])

    def groups(
        self, rows: np.ndarray, target: int, work: float, least: float
    ) -> Iterator[list[list[Attribute]]]:
        """For one size after another, the groups that stand out."""
        if len(self.bins.attributes) > 1:
            self.order_searched = self.order_searched or self._parities.highest_order(work)
            hidden = self._parities.hidden_groups(rows, target, work, least)
            yield from (self._attributes(groups[:_MOST_GROUPS]) for groups in hidden)

    def summary(self, n_conditions: int) -> str:
        """What was tried, for a model that found nothing."""
        n_columns = len(self._training.examples.frame.attributes)
        tried = f"formulas of {n_conditions:,} conditions on {n_columns:,} column"
        tried += "s" * (n_columns > 1)
        if self.order_searched < 2:
            return f"Nothing beyond chance was found in {tried}."
        groups = "pair of" if self.order_searched == 2 else f"group of up to {self.order_searched}"
        return f"Nothing beyond chance was found in {tried}, nor in any {groups} columns together."

    def _attributes(self, groups: list[tuple[int, ...]]) -> list[list[Attribute]]:
        return [[self.bins.attributes[column] for column in group] for group in groups]

    def describe(self, group: Sequence[Attribute], rows: np.ndarray, target: int) -> list[Lead]:
        """Ways to say a class's table over some columns, the plainest first."""
        self._poll()
        positions = self._training.examples.frame.positions
        in_order = sorted(group, key=lambda attribute: positions[attribute.name])
        grid = fit_grid(self._training, in_order, rows, target)
        if grid is None or grid.table.min() >= 0 or grid.table.max() <= 0:
            return []
        try:
            return self._leads(compacted(grid))
        except TooTangled:
            return []

    def _leads(self, grid: Grid) -> list[Lead]:
        settings = self._settings
        leads = _either_way(Synthesis(settings), grid)
        n_flat = np.count_nonzero(grid.table > 0) * len(grid.axes)
        if depth(leads[0].formula) > settings.depth_limit and n_flat <= settings.size_limit:
            return [Lead(Synthesis(settings).cell_by_cell(*grid))]
        # A count is one leaf to the search, which would not see its depth.
        may_count = settings.at_least and settings.max_depth is None
        if may_count and count_conditions(leads[0].formula) >= settings.tuning.evolution.count_from:
            counts = _either_way(Synthesis(settings, may_count=True), grid)
            leads += [lead for lead in counts if scores(lead.formula)]
        return leads


def _either_way(synthesis: Synthesis, grid: Grid) -> list[Lead]:
    """A formula for the class, after one for the rest if that reads better."""
    own, opposite = (synthesis.shortest(grid.axes, sign * grid.table) for sign in (1, -1))
    return [Lead(opposite, True)] * (brevity(opposite) < brevity(own)) + [Lead(own)]


def _warm_up() -> None:
    sets, column = aligned_words(2, LANES), np.zeros(2, np.int64)
    sets[:] = 0
    best_parities(sets, sets[0], 1, 2)
    bins, counts = Rows(sets, to_tiles(sets), sets[0], sets[0], column), aligned_words(2 * LANES)
    scan_tables(bins, column, 0.5, 1.0, aligned_words(2, LANES), counts, np.zeros((2, 1, 1)))
