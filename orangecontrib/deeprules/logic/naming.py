"""Naming what formulas repeat, so that it is read once."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator
from itertools import combinations, count

from .formula import (
    And,
    Concept,
    Formula,
    Operator,
    Or,
    count_conditions,
    depth,
    distinct_nodes,
    operator,
    parts,
)
from .simplify import join

#: A name is one more thing to remember, so a group of siblings gets one only if that saves this
#: many conditions.
MIN_SAVING = 2


def name_concepts(
    formulas: tuple[Formula, ...],
    taken: Collection[str] = (),
    max_depth: float = float("inf"),
    poll: Callable[[], None] = lambda: None,
) -> tuple[Formula, ...]:
    """Define each repeated subformula or group of siblings once, as C1, C2, … unless `taken`."""
    formulas = _unify(formulas)
    rejected: set[frozenset[Formula]] = set()
    while group := _best_group(formulas, rejected):
        poll()
        nested = _nest(formulas, group)
        rejected.add(frozenset(parts(group)))
        if depth(*nested) <= max_depth:
            formulas = nested
    uses = Counter(formulas)
    uses.update(part for node in distinct_nodes(*formulas) for part in parts(node))
    names = (name for number in count(1) if (name := f"C{number}") not in taken)

    def named(old: Formula, new: Formula) -> Formula:
        repeated = isinstance(old, Operator) and uses[old] > 1 and old.children
        return Concept(next(names), new) if repeated else new

    return _transform(formulas, named)


def _transform(
    formulas: tuple[Formula, ...], change: Callable[[Formula, Formula], Formula]
) -> tuple[Formula, ...]:
    """Rebuild bottom up, without names. `change` gets each distinct node, and its rebuilt self."""
    done: dict[Formula, Formula] = {}
    for node in distinct_nodes(*formulas):
        if isinstance(node, Concept):
            done[node] = done[node.body]
        elif isinstance(node, Operator):
            done[node] = change(node, operator(node.k, (done[child] for child in node.children)))
        else:
            done[node] = node
    return tuple(done[formula] for formula in formulas)


def _unify(formulas: tuple[Formula, ...]) -> tuple[Formula, ...]:
    """Make operators equal that differ only in the order of their children."""
    first: dict[tuple, Formula] = {}

    def unified(_: Formula, node: Formula) -> Formula:
        if not isinstance(node, Operator):
            return node
        return first.setdefault((node.k, frozenset(Counter(node.children).items())), node)

    return _transform(formulas, unified)


def _shared_groups(formulas: tuple[Formula, ...]) -> Iterator[tuple[Formula, int]]:
    """Each group of children that several ANDs, or ORs, have in common, and how many have it."""
    holders: dict[tuple, list[And | Or]] = defaultdict(list)
    for node in distinct_nodes(*formulas):
        if isinstance(node, And | Or):
            for pair in combinations(node.children, 2):
                holders[type(node), frozenset(pair)].append(node)
    for nodes in holders.values():
        if len(nodes) > 1:
            shared = [c for c in nodes[0].children if all(c in n.children for n in nodes[1:])]
            yield join(shared, isinstance(nodes[0], And)), len(nodes)


def _best_group(formulas: tuple[Formula, ...], rejected: set[frozenset[Formula]]) -> Formula | None:
    best, best_saving = None, MIN_SAVING - 1
    for group, uses in _shared_groups(formulas):
        # A repeated operator will be named anyway, and then read as one condition.
        size = sum(1 if parts(child) else count_conditions(child) for child in parts(group))
        saving = (size - 1) * (uses - 1)
        if saving > best_saving and frozenset(parts(group)) not in rejected:
            best, best_saving = group, saving
    return best


def _nest(formulas: tuple[Formula, ...], group: Formula) -> tuple[Formula, ...]:
    """Put `group` in place of its children, wherever they all stand together."""
    members = set(parts(group))

    def nested(_: Formula, node: Formula) -> Formula:
        if type(node) is not type(group) or not members <= set(parts(node)):
            return node
        others = [child for child in parts(node) if child not in members]
        return join([group, *others], isinstance(group, And))

    return _unify(_transform(formulas, nested))
