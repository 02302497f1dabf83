"""Spans as runs. Containers turn each export into `Span`s, conventions say what one means, `runs` joins them."""
