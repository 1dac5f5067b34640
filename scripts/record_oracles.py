"""Record what Weka's J48 and R's rpart answer on seeded tables, for tests/oracles.

    python scripts/record_oracles.py                   record again
    python scripts/record_oracles.py --only j48        record one of j48 and rpart
    python scripts/record_oracles.py --weka-examples   compare with J48 on Weka's own tables

Needs Debian's weka and r-cran-rpart packages.
"""

import argparse
import json
import random
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

TESTS = Path(__file__).parents[1] / "tests"
ORACLES = ("j48", "rpart")
WEKA = ("java", "-cp", "/usr/share/java/weka.jar")
WEKA_EXAMPLES = Path("/usr/share/doc/weka/examples")
J48_OPTIONS = ((), ("-U",))
OTHER_J48_OPTIONS = (("-M", "1"), ("-C", "0.1"), ("-M", "5", "-C", "0.5"), ("-U", "-M", "1"))
ORDINARY_TABLES, MANY_VALUED_TABLES = 40, 20

# Prints a line for each node and column: the node's rows, the column, and the drop in impurity.
RPART = """
library(rpart)
arguments <- commandArgs(TRUE)
table <- read.csv(arguments[1], stringsAsFactors = TRUE)
control <- rpart.control(minsplit = 2, minbucket = 1, cp = -1, maxdepth = 3,
                         maxcompete = 99, maxsurrogate = 0, xval = 0)
numeric <- arguments[2] == "squared_error"
fit <- if (numeric) rpart(y ~ ., table, control = control) else
  rpart(y ~ ., table, control = control,
        parms = list(split = if (arguments[2] == "gini") "gini" else "information"))
ids <- as.integer(rownames(fit$frame))
ends <- ids[fit$where]
line <- 0
for (i in which(fit$frame$var != "<leaf>")) {
  rows <- which(ends %/% 2^(floor(log2(ends)) - floor(log2(ids[i]))) == ids[i]) - 1
  for (j in 0:fit$frame$ncompete[i]) {
    line <- line + 1
    gain <- fit$splits[line, "improve"] * (if (numeric) fit$frame$dev[i] else 1) / length(rows)
    cat(paste(rows, collapse = " "), rownames(fit$splits)[line], sprintf("%.15g\\n", gain), sep = ",")
  }
}
"""


def run(*command: str | Path) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def j48_tree(path: Path, options: Sequence[str]) -> list[str]:
    printed = run(*WEKA, "weka.classifiers.trees.J48", *options, "-no-cv", "-t", path)
    return printed.split("------------------\n")[1].split("Number of Leaves")[0].strip("\n").splitlines()


def seeded_rows(draw: random.Random, sizes: Sequence[int], rows: int) -> list[tuple[list[float], float]]:
    """Each row's values, and a noisy signal that depends on them. A size of 0 makes a column of numbers."""
    effects = [[draw.gauss(0, 1) for _ in range(size or 4)] for size in sizes]
    table = []
    for _ in range(rows):
        values = [draw.randrange(size) if size else round(draw.uniform(0, 3.94), 1) for size in sizes]
        signal = sum(effect[int(value)] for effect, value in zip(effects, values, strict=True))
        table.append((values, signal + draw.gauss(0, 0.8)))
    return table


def class_names(signals: Sequence[float], classes: int) -> list[str]:
    ranked = sorted(signals)
    return [f"k{ranked.index(signal) * classes // len(ranked)}" for signal in signals]


def seeded_arff(seed: int) -> str:
    draw = random.Random(seed)
    sizes = [draw.choice((0, 0, 0, 2, 3, 4, 10)) for _ in range(draw.randint(2, 5))]
    count = draw.choice((14, 30, 60, 120))
    if seed >= ORDINARY_TABLES:
        # All columns, or all but one, have 0.3 values or more for each row.
        count = draw.choice((10, 13, 20))
        sizes = [draw.randint(-(-3 * count // 10), 7) for _ in sizes] + draw.choice(([], [], [0], [2]))
    rows = seeded_rows(draw, sizes, count)
    classes, missing = draw.choice((2, 2, 3, 4)), draw.choice((0, 0.1, 0.25))
    lines = [f"@relation seed{seed}"]
    for position, size in enumerate(sizes):
        # Shuffled, and at times with a value that no row has, since the declared order settles ties.
        declared = draw.sample([f"v{value}" for value in range(size + 1)], size + 1)
        declared = [value for value in declared if seed % 3 == 0 or value != f"v{size}"]
        lines.append(f"@attribute x{position} " + (f"{{{','.join(declared)}}}" if size else "numeric"))
    lines += [
        f"@attribute class {{{','.join(draw.sample([f'k{k}' for k in range(classes)], classes))}}}",
        "@data",
    ]
    for (values, _), label in zip(rows, class_names([signal for _, signal in rows], classes), strict=True):
        cells = [f"v{value}" if size else str(value) for value, size in zip(values, sizes, strict=True)]
        lines.append(",".join([*("?" if draw.random() < missing else cell for cell in cells), label]))
    return "\n".join(lines) + "\n"


def record_j48(folder: Path, seed: int) -> dict[str, object]:
    path = folder / "table.arff"
    path.write_text(seeded_arff(seed))
    runs = (*J48_OPTIONS, OTHER_J48_OPTIONS[seed % len(OTHER_J48_OPTIONS)])
    trees = {" ".join(options): "\n".join(j48_tree(path, options)) for options in runs}
    return {"seed": seed, "arff": path.read_text(), "trees": trees}


def record_rpart(folder: Path, seed: int) -> dict[str, object]:
    draw = random.Random(seed)
    criterion = ("gini", "entropy", "squared_error")[seed % 3]
    sizes = [draw.choice((3, 5, 8, 11)) for _ in range(3)]
    rows = seeded_rows(draw, sizes, 70)
    signals = [signal for _, signal in rows]
    numeric = criterion == "squared_error"
    target = [f"{signal:.2f}" for signal in signals] if numeric else class_names(signals, 2 + seed // 3 % 3)
    lines = [
        ",".join([*(f"v{value}" for value in values), y]) for (values, _), y in zip(rows, target, strict=True)
    ]
    text = "\n".join(["x0,x1,x2,y", *lines, ""])
    (folder / "table.csv").write_text(text)
    (folder / "gains.R").write_text(RPART)
    gains: dict[str, dict[str, float]] = {}
    for line in run("Rscript", folder / "gains.R", folder / "table.csv", criterion).splitlines():
        node_rows, column, gain = line.split(",")
        gains.setdefault(node_rows, {})[column] = float(gain)
    return {"seed": seed, "criterion": criterion, "csv": text, "gains": gains}


def record(oracle: str) -> None:
    with TemporaryDirectory() as name:
        if oracle == "j48":
            version = f"Weka {run(*WEKA, 'weka.core.Version').split()[0]}"
            tables = [record_j48(Path(name), n) for n in range(ORDINARY_TABLES + MANY_VALUED_TABLES)]
        else:
            version = run("Rscript", "-e", "cat('rpart', format(packageVersion('rpart')))")
            tables = [record_rpart(Path(name), n) for n in range(18)]
    path = TESTS / "oracles" / "recorded" / f"{oracle}.json"
    path.write_text(json.dumps({"recorded_with": version, "tables": tables}, indent=1) + "\n")
    print(f"{version}: {len(tables)} tables in {path.name}")


def compare_weka_examples() -> bool:
    sys.path.insert(0, str(TESTS))
    from oracles.j48_text import first_mismatch, settings_for

    from treestep.app.tables import Reading, read_table
    from treestep.engine import grow_table
    from treestep.engine.errors import InputError

    agreed = True
    for path in sorted(WEKA_EXAMPLES.glob("*.arff")):
        for options in J48_OPTIONS:
            try:
                printed = j48_tree(path, options)
                table = read_table(path.read_bytes(), path.name, Reading()).table
                trace = grow_table(table, settings_for(options))
            except (IndexError, subprocess.CalledProcessError):
                result = "J48 refuses it"
            except InputError as error:
                result, agreed = f"treestep refuses it: {error}", False
            else:
                mismatch = first_mismatch(trace, printed)
                agreed &= mismatch is None
                result = f"DIFFERS: {mismatch}" if mismatch else f"the same {trace.summary.leaves} leaves"
            print(f"{path.stem:20} {'unpruned' if options else 'pruned':9} {result}", flush=True)
    return agreed


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--weka-examples", action="store_true")
    parser.add_argument("--only", choices=ORACLES)
    arguments = parser.parse_args()
    if arguments.weka_examples:
        sys.exit(not compare_weka_examples())
    for oracle in [arguments.only] if arguments.only else ORACLES:
        record(oracle)
