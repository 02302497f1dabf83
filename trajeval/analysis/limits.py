"""Limits on work that sets every step of a run against every step of its reference."""

MAX_PROSE_PAIRS = 10_000_000
"""Prose steps of a run, times those of its reference. Each pair takes up to 100 bytes."""
MAX_DESCRIBED_PAIRS = 250_000
"""Calls of a run, times the reference's steps that describe a call in words."""
MAX_WORD_PAIRS = 40_000_000_000
"""Words of one text times those of the other, for ROUGE-L."""


def check_pairs(ours: int, kind: str, theirs: int, limit: int) -> None:
    if ours * theirs > limit:
        raise ValueError(
            f"agent_trajectory has {ours:,} {kind} and its reference {theirs:,} prose steps, "
            f"which is past the limit of {limit:,} pairs."
        )
