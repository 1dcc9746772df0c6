"""The version of stored models, and how older ones become the present one."""

from dataclasses import replace
from typing import Any

from ...logic.grades import keep_first
from ...logic.rules import DecisionList
from .fields import damaged, field

VERSION = 2


def check_version(record: Any) -> int:
    version = field(record, "version", int)
    if version > VERSION:
        raise ValueError(
            f"The model is stored in format version {version}, and this release of Deep Rules "
            f"reads up to version {VERSION}. Upgrade the add-on."
        )
    if version < 1:
        raise damaged("'version' must be positive")
    return version


def migrated(rules: DecisionList, version: int) -> DecisionList:
    """In version 1, shares were clipped on use, so that a branch's class is the most probable."""
    if version > 1:
        return rules
    shares = keep_first(rules.shares.copy(), rules.outcomes).tolist()
    pairs = zip(rules.branches, shares, strict=True)
    return replace(rules, branches=tuple(replace(each, shares=tuple(own)) for each, own in pairs))
