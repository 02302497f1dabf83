"""Judging a path without a prescribed route: rules, grounding, recovery and waste."""
