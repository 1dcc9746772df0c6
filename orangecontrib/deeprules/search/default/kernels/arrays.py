"""The arrays that the kernels share.

A *literal* is `2 × condition + negated`. A *tally* is one integer that holds two weights, the
target class's in its high half and the other classes' in its low half, so one sum counts both.
"""

from typing import NamedTuple

import numpy as np

from .simd import LANES, aligned_words

HALF = 32
LOW = (1 << HALF) - 1
#: The price of a literal that the language cannot express.
FORBIDDEN = 1e9
#: The most children of an `at least k`, and the most conditions in a grown term.
MAX_VOTERS = 24
#: Conditions that are counted at once. Forbidden ones fill up the last tile.
TILE = 2 * LANES

#: `literal` of a gate, which is true when `k` of its children are; `parent` of a removed node.
GATE = REMOVED = -1

# The sites of a node v, where a grown g can go: `v OR g`, `v AND g`, g in place of v, and g as one
# more child of v, with the same k or with k + 1.
OR_WITH, AND_WITH, REPLACE, JOIN, JOIN_AND_RAISE = range(5)
N_SITES = 5

# A node's sets of rows: where it is true; where flipping it flips the root; and for a gate, where
# exactly k and exactly k - 1 children are true.
VALUE, CARE, JUST_TRUE, JUST_FALSE = range(4)

#: A tree is an array of nodes in pre-order. Node 0 is a gate that holds the formula as its only
#: child; with no child, it is "always" for k = 0 and "never" for k = 1.
NODE = np.dtype(
    [
        ("parent", "i4"),
        ("literal", "i4"),
        ("k", "i4"),
        ("protected", "i4"),  # Just put in, so not to be taken out at once.
        ("locked", "i4"),  # A leaf that must stay, or a gate above one.
        ("dual", "i4"),  # In node 0: the formula will be negated, to describe the other class.
        # What `tidy` works out.
        ("arity", "i4"),
        ("end", "i4"),  # The subtree's end. In node 0, the number of nodes.
        ("level", "i4"),  # Operators above this node.
        ("height", "i4"),  # Operators on the longest way down from it.
        ("votes_above", "i4"),  # Those of the operators above that are an `at least k`.
        ("votes_below", "i4"),  # The most of those on a way down, without the node itself.
        ("size", "i4"),
        # What `evaluate` works out: the subtree's price, and tallies within the care set.
        ("price", "f8"),
        ("true", "i8"),
        ("false", "i8"),
        ("just_true", "i8"),
        ("just_false", "i8"),
        # For each site, the tally of its rows and the best gain when it was last searched.
        ("seen_rows", "i8", N_SITES),
        ("seen_gain", "f4", N_SITES),
    ],
    align=True,
)


class Rows(NamedTuple):
    """The rows to learn one class from."""

    by_condition: np.ndarray  #: [condition, word]
    tiles: np.ndarray  #: [tile, word × TILE], the same bits, for counting all conditions at once.
    present: np.ndarray  #: [word], the rows that no earlier branch took.
    weight: np.ndarray  #: [word], the tally of one row.
    sizes: np.ndarray  #: [condition], what each adds to a formula's size.


def to_tiles(by_condition: np.ndarray) -> np.ndarray:
    n_conditions, n_words = by_condition.shape
    tiles = aligned_words(-(-n_conditions // TILE), n_words, TILE)
    tiles[-1:] = 0
    for lane in range(TILE):
        conditions = by_condition[lane::TILE]
        tiles[: len(conditions), :, lane] = conditions
    return tiles.reshape(len(tiles), n_words * TILE)


class Loss(NamedTuple):
    """What `fitness.error_bits` needs."""

    total: int  #: The tally of all rows.
    unit: float  #: The weight that 1 in a tally stands for.
    accuracy_share: float  #: The share of the right-or-wrong code in the mix.
    majority: bool  #: Whether covered rows are worth something only as a majority.


class Limits(NamedTuple):
    """What a formula may be, and what it pays."""

    max_size: int
    max_depth: int
    max_votes: int  #: The most `at least k` on top of each other.
    longest_term: int
    condition_price: float  #: A typical one.
    gate_price: float
    vote_price: float = 0.0  #: What an `at least k` pays beyond an AND or an OR.
    #: A term stops growing under this many prices of evidence, unless it could gain so many.
    give_up: float = 0.0
    promising: float = 0.0


class JobBatch(NamedTuple):
    """The jobs of one task that threads share, a batch at a time."""

    trees: np.ndarray  #: [job, 2, node], a parent, which its child replaces, and a donor.
    orders: np.ndarray  #: [job, 2], an operation and a seed.
    waiting: np.ndarray  #: [1], the number of jobs that no thread has taken.
    #: [job, 6], the child's nodes, tally, size and depth, the work, and whether it is finished.
    counts: np.ndarray
    bits: np.ndarray  #: [job, 2], the child's errors and price.


def new_batch(n_jobs: int, n_nodes: int) -> JobBatch:
    orders, counts = np.empty((n_jobs, 2), np.int64), np.empty((n_jobs, 6), np.int64)
    trees, bits = np.empty((n_jobs, 2, n_nodes), NODE), np.empty((n_jobs, 2))
    return JobBatch(trees, orders, np.zeros(1, np.int64), counts, bits)


class Workspace(NamedTuple):
    """One thread's memory."""

    tree: np.ndarray  #: [node]
    spare: np.ndarray  #: [node]
    sets: np.ndarray  #: [node, VALUE…JUST_FALSE, word]
    counters: np.ndarray  #: [j, word], the rows on which at least j inputs are true.
    region: np.ndarray  #: [word]
    occupied: np.ndarray  #: [word], the numbers of the region's words that hold a row.
    counts: np.ndarray  #: [condition], tallies.
    price: np.ndarray  #: [negated, condition]
    moments: np.ndarray  #: [3, condition], for growing votes.
    hopes: np.ndarray  #: [node × site], the sites that are worth searching, as sort keys.
    picked: np.ndarray  #: [2, MAX_VOTERS], the literals just grown, and the best so far.
    state: np.ndarray  #: [RANDOM, WORK]


RANDOM, WORK = range(2)


def new_workspace(n_nodes: int, n_words: int, n_conditions: int) -> Workspace:
    tree, spare = np.empty((2, n_nodes), NODE)
    return Workspace(
        tree,
        spare,
        aligned_words(n_nodes, 4, n_words),
        aligned_words(MAX_VOTERS + 2, n_words),
        aligned_words(n_words),
        np.empty(n_words, np.int64),
        aligned_words(n_conditions),
        np.empty((2, n_conditions), np.float32),
        np.empty((3, n_conditions), np.float32),
        np.empty(n_nodes * N_SITES, np.int64),
        aligned_words(2, MAX_VOTERS),
        aligned_words(LANES),  # A whole cache line, which no other thread writes to.
    )
