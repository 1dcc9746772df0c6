"""Growing a subformula, condition by condition, within the rows that a site decides.

*Good* rows are those that the subformula should be true on, and *bad* rows the others.
"""

import numpy as np

from ...jit import i64, subroutine
from .arrays import FORBIDDEN, HALF, LOW, WORK, Limits, Loss, Rows, Workspace
from .counting import add_input, fill, intersect, tally, tally_conditions
from .fitness import error_bits

f32 = np.float32

#: Added to scores, as only positive ones sort.
_LIFT = 1000.0


@subroutine
def _part(count: int, shift: int) -> np.float32:
    return f32(np.int32((count >> shift) & LOW))


@subroutine
def sort_key(score: np.float32, item: int) -> int:
    """An integer that sorts as a positive score does, so that finding the best is vectorised."""
    return (i64(f32(score).view(np.int32)) << HALF) | item


@subroutine
def key_score(key: int) -> float:
    return np.float64(np.int32(key >> HALF).view(np.float32))


@subroutine
def best_literals(
    counts: np.ndarray,
    price: np.ndarray,
    sizes: np.ndarray,
    free: int,
    inside: int,
    off: int,
    good_bits: float,
    bad_bits: float,
    unit: float,
) -> tuple[int, int, float]:
    """The literal that best ends a term, the one that best continues it, and the latter's
    evidence: about the bits by which it raises the share of good rows, less its price.

    Both are of no more than the `free` size.
    """
    good_shift, bad_shift = HALF * (1 - off), HALF * off
    all_good, all_bad = _part(inside, good_shift), _part(inside, bad_shift)
    share = all_good / (all_good + all_bad)
    scale = f32(0.72 * unit / (share * (1 - share) + 1e-9))
    gained, lost, one_row = f32(good_bits), f32(bad_bits), f32(1 / unit)
    lift = f32(_LIFT)
    ending_lift = lift + (f32(lost * all_bad) if lost * all_bad < 1e5 else f32(1e5))
    ending = continuing = i64(0)
    for negated in range(2):
        prices = price[negated ^ off]
        sign = f32(1 - 2 * negated)
        from_good, from_bad = all_good * f32(negated), all_bad * f32(negated)
        for condition in range(len(counts)):
            good = from_good + sign * _part(counts[condition], good_shift)
            bad = from_bad + sign * _part(counts[condition], bad_shift)
            literal = 2 * condition + negated
            own = prices[condition] if sizes[condition] <= free else f32(FORBIDDEN)
            gain = gained * good - lost * bad - own
            ending = max(ending, sort_key(gain + ending_lift, literal))
            excess = good - share * (good + bad)
            evidence = scale * excess * abs(excess) / (good + bad + one_row) - own
            continuing = max(continuing, sort_key(evidence + lift, literal))
    return ending & LOW, continuing & LOW, key_score(continuing) - _LIFT


@subroutine
def grow_term(
    rows: Rows,
    loss: Loss,
    limits: Limits,
    work: Workspace,
    base: int,
    off: int,
    longest: int,
    free: int,
    given: int,
    saved: float,
    lost: float,
    bar: float,
) -> tuple[float, int]:
    """Grow a conjunction in `work.region` into `work.picked[0]`; return its cost and length.

    `base` is the formula's tally without it. The first `given` literals are already picked.
    Growth stops at the `free` size, and when it cannot come under the cost `bar`.
    """
    region, counts, picked = work.region, work.counts, work.picked[0]
    sign, good_half = 1 - 2 * off, LOW if off else ~LOW
    good_bits, bad_bits = (lost, saved) if off else (saved, lost)
    inside = tally(region, region, rows.weight)
    best, length, last, spent = np.inf, 0, 0, 0.0
    for step in range(longest):
        evidence, promising = np.inf, True
        if step >= given:
            ideal = error_bits(loss, base + sign * (inside & good_half))
            if ideal + spent + 0.8 * limits.condition_price >= min(best, bar):
                break
            promising = step == 0 and bar - ideal > limits.promising * limits.condition_price
            n_read = tally_conditions(rows, region, work.occupied, counts)
            work.state[WORK] += n_read + 8 * len(counts)
            ending, picked[step], evidence = best_literals(
                counts, work.price, rows.sizes, free, inside, off, good_bits, bad_bits, loss.unit
            )
            for option in range(2):
                literal = picked[step] if option else ending
                kept = inside - counts[literal >> 1] if literal & 1 else counts[literal >> 1]
                cost = error_bits(loss, base + sign * kept) + spent
                cost += work.price[(literal & 1) ^ off, literal >> 1]
                if cost < best and rows.sizes[literal >> 1] <= free:
                    best, length, last = cost, step + 1, literal
        if evidence < limits.give_up * limits.condition_price and not promising:
            break
        condition, negated = picked[step] >> 1, picked[step] & 1
        spent += work.price[negated ^ off, condition] + limits.gate_price * (step == 0)
        free -= rows.sizes[condition]
        if free <= 0 or spent >= FORBIDDEN:
            break
        intersect(region, region, rows.by_condition[condition], -negated)
        inside = tally(region, region, rows.weight)
        if inside & ~good_half == 0:
            break
    if length:
        picked[length - 1] = last
    return best, length


@subroutine
def _best_voter(work: Workspace, off: int, distance: float, spread: float) -> int:
    """The literal that most raises distance² / spread of the count of true literals."""
    good, bad, covariance = work.moments[0], work.moments[1], work.moments[2]
    best = 0
    for negated in range(2):
        prices, sign = work.price[negated ^ off], f32(1 - 2 * negated)
        for i in range(len(good)):
            apart = f32(distance) + sign * (good[i] - bad[i])
            own = good[i] * (f32(1) - good[i]) + bad[i] * (f32(1) - bad[i])
            score = apart * abs(apart) / (f32(spread) + own + f32(2) * sign * covariance[i])
            usable = (prices[i] < f32(FORBIDDEN / 2)) & (apart > f32(distance))
            best = max(best, sort_key(score if usable else f32(-1), 2 * i + negated))
    return best & LOW if best > LOW else -1


@subroutine
def grow_vote(
    rows: Rows, loss: Loss, work: Workspace, base: int, off: int, longest: int, thrift: float
) -> tuple[int, int]:
    """Grow an `at least k` in `work.region` into `work.picked[0]`; return its length and k.

    Voters are picked as in a linear discriminant whose weights are all one. Their prices count
    `thrift` times.
    """
    region, counts, counters, moments = work.region, work.counts, work.counters, work.moments
    good_shift, bad_shift = HALF * (1 - off), HALF * off
    inside = tally(region, region, rows.weight)
    per_good = f32(1) / max(_part(inside, good_shift), f32(1))
    per_bad = f32(1) / max(_part(inside, bad_shift), f32(1))
    intersect(counters[0], region, region, i64(0))
    best, length, best_k = np.inf, 0, 0
    distance, spread, spent = 0.0, 0.02, 0.0
    good, bad = f32(0), f32(0)
    for step in range(longest):
        work.state[WORK] += tally_conditions(rows, region, work.occupied, counts) + 8 * len(counts)
        for i in range(len(counts)):
            with_good = _part(counts[i], good_shift) * per_good
            with_bad = _part(counts[i], bad_shift) * per_bad
            if step == 0:
                moments[0, i], moments[1, i], moments[2, i] = with_good, with_bad, f32(0)
            else:
                moments[2, i] += with_good - good * moments[0, i] + with_bad - bad * moments[1, i]
        literal = _best_voter(work, off, distance, spread)
        if literal < 0:
            break
        work.picked[0, step] = literal
        condition, negated = literal >> 1, literal & 1
        good = abs(f32(negated) - moments[0, condition])
        bad = abs(f32(negated) - moments[1, condition])
        distance += good - bad
        spread += good * (1 - good) + bad * (1 - bad) + (2 - 4 * negated) * moments[2, condition]
        moments[0, condition] = moments[1, condition] = 0  # It has had its vote.
        spent += thrift * work.price[negated ^ off, condition]
        fill(counters[step + 1], i64(0))
        add_input(counters, step + 1, rows.by_condition[condition], -negated)
        intersect(region, counters[0], rows.by_condition[condition], -negated)
        for k in range(1, step + 2):
            kept = tally(counters[k], counters[k], rows.weight)
            cost = error_bits(loss, base - kept if off else base + kept) + spent
            if cost < best:
                best, length, best_k = cost, step + 1, k
    return length, best_k
