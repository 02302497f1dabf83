"""Steps written in words."""
