"""Tables as cases: `grids` reads the cells, `headers` names the columns, and `rows` makes the records."""
