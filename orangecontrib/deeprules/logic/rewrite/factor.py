"""Factoring: `ac + ad + bc + bd` is `(a + b)(c + d)`. Here `+` is OR, or, in the dual, AND."""

from collections import defaultdict

from ..formula import NEVER, And, Formula, Operator, Or, count_conditions, depth, operator
from .simplify import flatten, merge_conditions
from .transform import join, operands

Term = frozenset[int]


def factor(formula: Formula) -> Formula:
    """The same formula with fewer conditions, or else less depth, if factoring finds one."""
    if not isinstance(formula, Operator):
        return formula
    best = flatten(operator(formula.k, map(factor, formula.children)))
    if not isinstance(formula, And | Or):
        return best
    is_and = isinstance(formula, And)
    options = [best]
    for flat in dict.fromkeys((best, _multiply_out(formula, is_and))):
        if flat is not None:
            options.append(_factor_sum(flat, is_and))
    return min(options, key=lambda option: (count_conditions(option), depth(option)))


def _multiply_out(formula: Formula, is_and: bool) -> Formula | None:
    """The formula as an AND of ORs or an OR of ANDs, unless it has more terms than conditions."""
    terms = _terms(formula, is_and, count_conditions(formula))
    if terms is None:
        return None
    return flatten(join([join(list(term), not is_and) for term in terms], is_and))


def _terms(formula: Formula, is_and: bool, limit: int) -> list[tuple[Formula, ...]] | None:
    if not isinstance(formula, And | Or):
        return [(formula,)]
    adds = isinstance(formula, And) == is_and
    result: list[tuple[Formula, ...]] = [] if adds else [()]
    for child in formula.children:
        terms = _terms(child, is_and, limit)
        if terms is None:
            return None
        if (len(result) + len(terms) if adds else len(result) * len(terms)) > limit:
            return None
        if adds:
            result += terms
        else:
            result = [a + b for a in result for b in terms if is_and or not _contradict(a, b)]
    return result


def _contradict(first: tuple[Formula, ...], second: tuple[Formula, ...]) -> bool:
    return any(merge_conditions(a, b, True) == NEVER for a in first for b in second)


def _factor_sum(formula: Formula, is_and: bool) -> Formula:
    # Factors are numbered, as the order of a set of formulas differs between processes.
    numbers: dict[Formula, int] = {}
    terms = [
        frozenset(numbers.setdefault(part, len(numbers)) for part in operands(term, not is_and))
        for term in operands(formula, is_and)
    ]
    factors = list(numbers)
    sizes = [count_conditions(part) for part in factors]

    def build(terms: list[Term]) -> Formula:
        products = []
        while block := _best_block(terms, sizes):
            heads, rests = block
            covered = {rest | {head} for head in heads for rest in rests}
            terms = [term for term in terms if term not in covered]
            sums = [join([factors[head] for head in heads], is_and), build(rests)]
            products.append(join(sums, not is_and))
        products += [join([factors[part] for part in sorted(term)], not is_and) for term in terms]
        return join(products, is_and)

    return flatten(build(terms))


def _best_block(terms: list[Term], sizes: list[int]) -> tuple[list[int], list[Term]] | None:
    """Factors and rests of terms such that each factor times each rest is a term: a biclique.

    It is grown greedily from each factor, and the one that saves most conditions is returned.
    """
    rests_of: dict[int, dict[Term, int]] = defaultdict(dict)
    heads_of: dict[Term, list[int]] = defaultdict(list)
    for term in terms:
        size = sum(sizes[part] for part in term)
        for head in sorted(term) if len(term) > 1 else ():
            rests_of[head][term - {head}] = size - sizes[head]
            heads_of[term - {head}].append(head)

    def saving(heads: list[int], rests: dict[Term, int]) -> int:
        head_size = sum(sizes[head] for head in heads)
        return (len(rests) - 1) * head_size + (len(heads) - 1) * sum(rests.values())

    # A common product goes first. It wins ties, as it leaves more terms whole for later blocks.
    best, best_saving = None, 0
    for rest, heads in heads_of.items():
        if (
            len(rest) > 1
            and (saved := saving(heads, {rest: rests_of[heads[0]][rest]})) > best_saving
        ):
            best, best_saving = (heads, [rest]), saved
    for first, rests in rests_of.items():
        heads = [first]
        while len(rests) > 1:
            if saving(heads, rests) > best_saving:
                best, best_saving = (heads, list(rests)), saving(heads, rests)
            others = dict.fromkeys(h for rest in rests for h in heads_of[rest] if h not in heads)
            wider = [
                ([*heads, head], {rest: n for rest, n in rests.items() if rest in rests_of[head]})
                for head in others
            ]
            heads, rests = max(wider, key=lambda block: saving(*block), default=([], {}))
    return best
