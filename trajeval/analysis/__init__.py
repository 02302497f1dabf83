"""Pure functions over a case: facts, similarity, alignment, the flow of values, and blame."""
