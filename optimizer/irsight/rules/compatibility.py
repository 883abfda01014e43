"""Which fixes of one rule can be made together."""

from collections.abc import Hashable, Iterable, Iterator

from ..analysis.ssa import RegisterView, definitions_behind
from .rule import Finding


def compatible(findings: Iterable[Finding], registers: RegisterView | None) -> Iterator[Finding]:
    """The earlier of two that conflict wins. To need a merge is to need each write behind it."""
    taken: set[Hashable] = set()
    spoilt: set[Hashable] = set()
    needed: set[Hashable] = set()
    for finding in findings:
        changes = (finding.at, *finding.changes)
        if finding.fix is None or not taken.isdisjoint(changes):
            continue
        spoils = () if finding.is_no_op else changes
        if not spoilt.isdisjoint(finding.needs) or not needed.isdisjoint(spoils):
            continue
        taken.update(changes)
        if registers is None:
            spoilt.update(spoils)
            needed.update(finding.needs)
        else:
            registers.add_with_merges(spoils, spoilt)
            needed.update(definitions_behind(finding.needs, needed))
        yield finding
