"""The classes in turn, each on the rows that the parts before it leave."""

from .parts import Finding, PartFinder


def cover(finder: PartFinder) -> list[Finding]:
    """What there is to say of each class but the last. If none of it is real, nothing is `best`."""
    training, settings = finder.costs.training, finder.costs.settings
    present, found = training.all_rows, []
    for target in _class_order(finder)[:-1]:
        if training.is_mixed(present, target):
            finding = finder.find(present, target)
            # Any one row can be told from the rest by something, which proves nothing.
            is_lone = target != settings.target and training.n_rows(present, target) == 1
            if is_lone and not _is_real(finding, finder):
                finding = finding._replace(best=None)
            found.append(finding)
            if finding.best and not finder.is_binary:
                present = finder.left_by(finding.best, present)
    if settings.uses("test of significance") and not any(_is_real(each, finder) for each in found):
        return [finding._replace(best=None) for finding in found]
    return found


def _class_order(finder: PartFinder) -> list[int]:
    """The target, and then the classes that are easiest to describe. The last needs nothing."""
    settings, focus = finder.costs.settings, finder.costs.decider.focus
    describer = finder.describer(focus)
    order = describer.classes
    if not finder.is_binary and settings.uses("class order"):
        order = describer.easiest_first()
    is_first = finder.is_binary or settings.target is not None
    return sorted(order, key=lambda target: not (is_first and target == focus))


def _is_real(finding: Finding, finder: PartFinder) -> bool:
    describer = finder.describer(finding.target)
    return finding.best is not None and (finding.is_score or describer.is_real(finding.outcome))
