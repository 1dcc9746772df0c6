"""Scores, tiers of risk and goals. Prices are in nats."""

from typing import NamedTuple


class ScoreTuning(NamedTuple):
    #: What a condition costs for being one more to read: this much where the classes take 1,000
    #: nats, and more with that power of their nats.
    size_price: float = 0.75
    size_power: float = 0.95
    #: When whole models are compared: what a condition, an item and a tier owe to chance, and what
    #: a score must gain for not being plain logic.
    condition_proof: float = 6.0
    item_proof: float = 1.2
    tier_proof: float = 1.5
    score_price: float = 3.0
    #: The share of the right-or-wrong code in that comparison.
    accuracy_share: float = 0.4
    #: What all of the AUC is worth there, as a multiple of the nats that the classes take.
    ranking_share: float = 2.0
    #: Likewise what all of the precision is worth under a least recall, or the reverse.
    floor_worth: float = 4.0

    #: What an item's condition must gain if its column matters alone. In another column it must
    #: gain the nats that name it, less this many.
    item_price: float = 1.5
    leniency: float = 2.5
    #: A column starts to matter where it gains this share of the nats that name a condition.
    doubt: float = 0.1
    #: Further prices: of joining a condition to an item, of one that goes against its own effect,
    #: and of swapping two items.
    term_price: float = 4.0
    contrary_price: float = 2.0
    swap_price: float = 0.5
    #: Steps are ranked by their gain over this power of the conditions that they add.
    growth_power: float = 0.5
    #: The most conditions of an item: of one that is grown, and of a part of the formula.
    longest_term: int = 3
    longest_part: int = 6
    #: The most conditions in one score's items, at the default simplicity or a higher one.
    most_conditions: int = 48
    #: How often all items are looked at again after the search has stalled.
    rescans: int = 1
    #: The columns that a scan proposes: of all rows, and of one item's.
    leads: int = 10
    leads_per_item: int = 2
    ridge: float = 2.0
    #: The most points for an item, and what each item pays for each doubling of them.
    most_points: int = 9
    points_price: float = 0.12
    #: The share of that which is paid under a floor, where a finer cut overshoots less.
    floor_points_share: float = 0.2
    #: What a wrong class costs when a score is cut into tiers.
    error_price: float = 0.5

    #: The share of its proof that a split owes where a budget, not chance, ends the list.
    budget_proof: float = 0.5
    #: What a split of a branch must gain beyond the nats that name it, and what one by a part of
    #: the model, or by a score's total, must gain in all.
    split_margin: float = 2.5
    part_proof: float = 3.5
    total_proof: float = 3.0
    #: What a split must gain if it only serves to come closer to a goal's floor.
    floor_proof: float = 1.5

    #: A score is tried if a quick formula leaves this many nats, and this share of its own price.
    least_errors: float = 20.0
    error_share: float = 0.5
    #: Among more classes it must leave this share of the class's nats for each, up to a half.
    crowded_share: float = 0.033
    #: With fewer items, branches say as much and read better.
    fewest_items: int = 5
    #: Evolution is skipped if the score saves this share more of the nats than the quick formula,
    #: and still leaves that share of them.
    clear_lead: float = 0.02
    noisy_share: float = 0.15
    #: Nor is it skipped if one cut of the score saves this share of what its tiers do.
    two_level_share: float = 0.82
    #: That is not asked of a score with so many items, if they are this share of its conditions.
    sum_items: int = 15
    sum_share: float = 0.7
    #: A quick formula comes first from so many nats on: with thresholds, and without.
    sketch_nats: float = 1000.0
    exact_sketch_nats: float = 5000.0
    #: Of more rows than take twice this many nats, a sample first shows whether a score wins.
    pilot_nats: float = 20_000.0
    #: A formula that is right on this share of its rows is neither skipped nor outdone unmixed.
    sure_share: float = 0.96
    #: Without scores, shorter formulas are tried where the best leaves this share of the nats.
    tiered_share: float = 0.45
    #: One score for all classes is tried if their parts name each column this often, on average,
    #: and one axis holds this share of how the classes differ.
    repetition: float = 1.5
    axis_share: float = 0.8

    #: By how much a condition and an item flatter the training rows. All together do so by at most
    #: a share of the nats that are left.
    condition_optimism: float = 6.0
    item_optimism: float = 2.8
    optimism_share: float = 1.0
    #: The power of a miss's cost by which the target's rows weigh more in a score.
    stake_power: float = 0.25
