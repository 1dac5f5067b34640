"""Prints each export's size and processor time, on a small and a large table."""

import time

import numpy as np

from treestep.app.export.formats import FORMATS, Wishes, export
from treestep.app.study import grow_study
from treestep.app.tables import open_table
from treestep.app.tables.frames import read_frame
from treestep.engine.errors import LimitError


def noisy_table(rows, columns):
    random = np.random.default_rng(0)
    X = random.normal(size=(rows, columns)).round(3)
    return read_frame(X, y=np.where(X[:, 0] * X[:, 1] + X[:, 2] + random.normal(size=rows) > 0, "yes", "no"))


def main():
    cases = {
        "penguins": (open_table("penguins"), {}),
        "100,000 × 20, depth 5": (noisy_table(100_000, 20), {}),
        "1,800 × 10, any depth": (noisy_table(1_800, 10), {"max_depth": "none"}),
    }
    for title, (source, settings) in cases.items():
        study = grow_study("", source, settings)
        print(f"{title}: {len(study.shown.steps):,} steps")
        for name in FORMATS:
            start = time.process_time()
            try:
                size = f"{len(export(study, name, Wishes())) / 1000:,.0f} kB"
            except LimitError:
                size = "refused"
            print(f"  {name:9} {size:>10} {time.process_time() - start:6.2f} s")


if __name__ == "__main__":
    main()
