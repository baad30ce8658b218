"""Text that describes the report itself, its scope and its terms, and so rightly cites little or nothing."""

from collections.abc import Iterable

from fsr_core.citations.claims import Claim
from fsr_core.citations.rules.words import pattern

OWN_SOURCES = pattern("own_sources")


def describes_the_report(claims: Iterable[Claim]) -> bool:
    """Whether it speaks of the report in its own voice, and at most half of its statements cite anything."""
    statements = [claim for claim in claims if claim.kind in ("sentence", "row")]
    uncited = [claim.text for claim in statements if not claim.ids]
    return 2 * len(uncited) >= len(statements) and any(map(OWN_SOURCES.search, uncited))
