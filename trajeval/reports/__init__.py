"""Many cases at once: running, summarising, comparing and storing."""
