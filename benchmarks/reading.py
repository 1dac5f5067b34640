"""How long the reader takes on small and large files: python benchmarks/reading.py"""

import time

import numpy as np

from treestep.app.tables import read_table

COLUMNS = 13
WORDS = ["Private", "Married", "Sales", "High school", "?", "Female", "Other"]


def numbers(rows):
    cells = np.random.default_rng(0).normal(0, 9, (rows, COLUMNS)).round(4).tolist()
    return as_csv([*map(repr, row)] for row in cells)


def mixed(rows):
    cells = np.random.default_rng(0).integers(0, 99_999, (rows, COLUMNS)).tolist()
    return as_csv([WORDS[n % 7] if at % 2 else str(n) for at, n in enumerate(row)] for row in cells)


def as_csv(rows):
    names = ",".join(f"x{at}" for at in range(COLUMNS))
    return "\n".join([f"{names},class", *(f"{','.join(row)},{'ab'[at % 2]}" for at, row in enumerate(rows))])


if __name__ == "__main__":
    read_table(numbers(10).encode(), "warm-up")
    print("| Table | Rows | MB | Seconds |\n| --- | --- | --- | --- |")
    for make in (numbers, mixed):
        for rows in (100, 10_000, 500_000):
            data = make(rows).encode()
            start = time.process_time()
            read_table(data, make.__name__).inspect()
            print(
                f"| {make.__name__} | {rows:,} | {len(data) / 2**20:.2f} | {time.process_time() - start:.3f} |"
            )
