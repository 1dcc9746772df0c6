"""Candidate conditions, and their thresholds."""

from typing import NamedTuple


class ConditionTuning(NamedTuple):
    """Prices are relative to a plain condition's, unless they are said to be bits."""

    #: The cuts that a table's columns share, and the most that one gets.
    table_cuts: int = 8_000
    column_cuts: int = 48
    #: How far towards its neighbours a cut may go, to be round.
    cut_reach: float = 0.45
    #: Beyond the outermost cuts, more cut off a third each, down to this many values.
    tail_values: int = 6
    #: The bits of surprise at which a run of one class gets cuts, beyond chance's longest run.
    run_bits: float = 8.0
    #: Neighbouring cuts say much the same: n of them are n to this power chances to fit noise.
    cut_independence: float = 0.8
    #: What each bit of a cut's precision adds to its price.
    precision_price: float = 0.03

    #: What `=` costs more in a column whose labels are in order.
    unordered_price: float = 0.1
    #: What comparing two-label columns costs more: it is a parity, and parities fit anything.
    #: With more labels, agreement is less often chance.
    parity_price: float = 0.6
    #: How much more a pair of many columns must say than either, as a squared z-score.
    pair_surprise: float = 10.0
    #: Two-label columns are compared if each reverses the other's effect by this z-score. So they
    #: are if each combination holds that share of the rows, and equal rows differ in class at most
    #: so often, relative to any two.
    reversal: float = 3.0
    even_share: float = 0.125
    logic_noise: float = 0.25

    #: A set of labels must truly save this share of its class's bits, and so many bits more.
    set_share: float = 0.03
    set_margin: float = 15.0
    #: The bits that a reader pays for each label of a set, and for a plain condition.
    label_bits: float = 0.5
    condition_bits: float = 13.0
    #: The price of each end of a band, where a class's many bands are one condition.
    band_price: float = 0.4

    #: One cut of a ratio or difference must save so many times what a cut of each column does,
    #: and so many bits more.
    comparison_gain: float = 1.15
    comparison_margin: float = 3.0
    comparison_price: float = 1.8
    #: The most pairs of columns that are tried so, and the cuts that one gets.
    comparisons_tried: int = 8
    comparison_cuts: int = 24
    #: Columns are of like kind for a ratio if their sizes are within this factor, and for a
    #: difference if their spreads are within that one.
    like_sizes: float = 100.0
    like_spreads: float = 3.0

    #: The share of its price that a condition must still earn. It is about the least that any paid.
    keep_share: float = 0.6
    #: The share of a condition's price that a cut must save to be moved during the search.
    move_share: float = 0.7
    #: The bits that a threshold may cost to be central, and for each bit by which it is rounder.
    central_bits: float = 2.0
    round_bits: float = 0.7
    #: A formula with fewer bits of error allows so much less, and an exact one nothing.
    noisy_bits: float = 60.0
