"""The best one-to-one assignment, given the worth of each possible pair."""

lazy import numpy as np
lazy from scipy.optimize import linear_sum_assignment

type Worth = dict[tuple[int, int], float]

# Past this many cells, a dense matrix costs more than a choice among near-equal faults is worth.
_MAX_CELLS = 16_000_000


def assign(worth: Worth) -> dict[int, int]:
    """The column of each row in the pairing of greatest total worth. Pairs that are not listed are never made."""
    greedy: dict[int, int] = {}
    favourite: dict[int, int] = {}
    admirer: dict[int, int] = {}
    taken: set[int] = set()
    for row, column in sorted(worth, key=worth.__getitem__, reverse=True):
        favourite.setdefault(row, column)
        admirer.setdefault(column, row)
        if row not in greedy and column not in taken:
            greedy[row] = column
            taken.add(column)
    # Where every row or every column has its first choice nothing is better, which spares importing SciPy.
    if greedy == favourite or all(greedy.get(row) == column for column, row in admirer.items()):
        return greedy
    if len(favourite) * len(admirer) > _MAX_CELLS:
        return greedy

    rows, columns = list(favourite), list(admirer)
    row_at, column_at = ({index: place for place, index in enumerate(side)} for side in (rows, columns))
    matrix = np.zeros((len(rows), len(columns)))
    for (row, column), value in worth.items():
        matrix[row_at[row], column_at[column]] = value
    chosen = zip(*linear_sum_assignment(matrix, maximize=True), strict=True)
    return {rows[i]: columns[j] for i, j in chosen if (rows[i], columns[j]) in worth}
