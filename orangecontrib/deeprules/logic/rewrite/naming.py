"""Naming what formulas repeat, so that it is read once."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import combinations, count

from ..formula import (
    And,
    Concept,
    Formula,
    Operator,
    Or,
    Total,
    count_conditions,
    depth,
    distinct_nodes,
    parts,
    scores,
)
from .transform import join, transform, unify

#: A name is one more thing to remember, so a group of siblings gets one only if that saves this
#: many conditions.
MIN_SAVING = 2


def name_concepts(
    formulas: tuple[Formula, ...],
    taken: Collection[str] = (),
    max_depth: float = float("inf"),
    poll: Callable[[], None] = lambda: None,
    given: Sequence[Concept] = (),
) -> tuple[Formula, ...]:
    """Define each repeated subformula or group of siblings once, as C1, C2, … unless `taken`.

    A subformula that is the body of a `given` concept keeps that name, repeated or not.
    """
    bodies = unify([*given, *formulas])
    known, formulas = dict(zip(bodies, given, strict=False)), bodies[len(given) :]
    taken = {*taken, *(concept.name for concept in given)}
    tried: set[frozenset[Formula]] = set()
    while group := _best_group(formulas, tried):
        poll()
        nested = _nest(formulas, group)
        tried.add(frozenset(parts(group)))
        if depth(*nested) <= max_depth:
            formulas = nested
    uses = Counter(formulas)
    inner = (node for node in distinct_nodes(*formulas) if not isinstance(node, Total))
    uses.update(part for node in inner for part in parts(node))
    uses.update(item for score in scores(*formulas) for item in score.items)
    names = (name for number in count(1) if (name := f"C{number}") not in taken)

    def named(old: Formula, new: Formula) -> Formula:
        if old in known:
            return Concept(known[old].name, new)
        repeated = isinstance(old, Operator) and uses[old] > 1 and old.children
        return Concept(next(names), new) if repeated else new

    return transform(formulas, named)


def _shared_groups(formulas: tuple[Formula, ...]) -> Iterator[tuple[list[Formula], bool, int]]:
    """The children that several ANDs, or ORs, share; whether they are ANDs; the saving."""
    nodes = [node for node in distinct_nodes(*formulas) if isinstance(node, And | Or)]
    # For each child, a bit for each AND that holds it, or each OR.
    holders: dict[type, dict[Formula, int]] = {And: defaultdict(int), Or: defaultdict(int)}
    for index, node in enumerate(nodes):
        for child in node.children:
            holders[type(node)][child] |= 1 << index
    seen: set[int] = set()
    for node in nodes:
        masks = [holders[type(node)][child] for child in node.children]
        for first, second in combinations([mask for mask in masks if mask.bit_count() > 1], 2):
            common = first & second
            if common.bit_count() > 1 and common not in seen:
                seen.add(common)
                held = zip(node.children, masks, strict=True)
                group = [child for child, mask in held if mask & common == common]
                # A repeated operator will be named anyway, and then read as one condition.
                size = sum(1 if parts(child) else count_conditions(child) for child in group)
                yield group, isinstance(node, And), (size - 1) * (common.bit_count() - 1)


def _best_group(formulas: tuple[Formula, ...], tried: set[frozenset[Formula]]) -> Formula | None:
    best, best_saving = None, MIN_SAVING - 1
    for group, is_and, saving in _shared_groups(formulas):
        if saving > best_saving and frozenset(group) not in tried:
            best, best_saving = join(group, is_and), saving
    return best


def _nest(formulas: tuple[Formula, ...], group: Formula) -> tuple[Formula, ...]:
    """Put `group` in place of its children, wherever they all stand together."""
    members = set(parts(group))

    def nested(_: Formula, node: Formula) -> Formula:
        if type(node) is not type(group) or not members <= set(parts(node)):
            return node
        others = [child for child in parts(node) if child not in members]
        return join([group, *others], isinstance(group, And))

    return unify(transform(formulas, nested))
