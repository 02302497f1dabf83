"""HTML, terminal text and widgets, drawn from plain data."""
