"""The evaluators, one to a file."""
