"""Counts, shares and estimates, in the words that text, widgets and explanations share."""

from ..rules import Branch, DecisionList
from .words import label_text, name_text

# Of more classes than this, a branch gives only the larger shares.
FEW_CLASSES = 4
SMALL_SHARE = 0.05


def probability_text(probability: float) -> str:
    """A percentage that is never rounded to certainty.

    >>> [probability_text(each) for each in (0, 0.0001, 0.255, 0.9999, 1)]
    ['0%', '<0.1%', '25.5%', '>99.9%', '100%']
    """
    if 0 < probability < 0.0005:
        return "<0.1%"
    if 0.9995 <= probability < 1:
        return ">99.9%"
    return f"{probability:.1%}".replace(".0%", "%")


def count_text(part: int, whole: int) -> str:
    """
    >>> count_text(52, 1070)
    '52 of 1,070'
    """
    return f"{part:,} of {whole:,}"


def count_share_text(part: int, whole: int) -> str:
    """A count, and that count's own share.

    >>> count_share_text(52, 70), count_share_text(0, 0)
    ('52 of 70, 74.3%', 'no rows')
    """
    return f"{count_text(part, whole)}, {probability_text(part / whole)}" if whole else "no rows"


def outcome_text(target: str, label: str, probability: float | None = None) -> str:
    text = f"{name_text(target)} = {label_text(label)}"
    return text if probability is None else f"{text} ({probability_text(probability)})"


def _focus(rules: DecisionList) -> int | None:
    """Of two classes, branches that repeat one are tiers of risk, whether or not a focus is set."""
    has_tiers = len({branch.outcome for branch in rules.branches}) < len(rules.branches)
    if rules.focus is None and has_tiers and len(rules.classes) == 2:
        return 1 - rules.branches[-1].outcome
    return rules.focus


def stated_class(rules: DecisionList, branch: Branch) -> int:
    """The number of the class whose rate a branch states: the focus, or else its own."""
    focus = _focus(rules)
    return branch.outcome if focus is None else focus


def figures_text(rules: DecisionList, branch: Branch) -> str:
    """A branch's training rows and estimates, such as `"bad": 52 of 70, 74.3%; est. 73.7%`."""
    return ", ".join(figures(rules, branch))


def figures(rules: DecisionList, branch: Branch) -> list[str]:
    """The stated class's figures, and then the estimates of other classes, largest first."""
    stated = stated_class(rules, branch)
    first = probability_text(branch.shares[stated])
    if branch.counts:
        first = f"{count_share_text(branch.counts[stated], sum(branch.counts))}; est. {first}"
    if _focus(rules) is not None:
        first = f"{label_text(rules.classes[stated])}: {first}"
    if len(rules.classes) == 2 or rules.grades:
        return [first]
    others = [
        (share, number)
        for number, share in enumerate(branch.shares)
        if number != stated
        and (len(rules.classes) <= FEW_CLASSES or share >= SMALL_SHARE or number == branch.outcome)
    ]
    others.sort(key=lambda pair: -pair[0])
    return [first, *(f"{label_text(rules.classes[n])} {probability_text(p)}" for p, n in others)]
