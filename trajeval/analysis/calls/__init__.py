"""Steps that call tools."""
