"""Any input to a `Case`, and a `Case` back to plain data."""
