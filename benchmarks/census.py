"""Growing on the census table `adult.data`, beside Weka's J48 and R's rpart."""

import re
import subprocess
import tempfile
from pathlib import Path

from peers import HEADER, Row, best_time

from treestep.app.tables import read_table
from treestep.engine import grow_table

WEKA = ("java", "-cp", "/usr/share/java/weka.jar")
NAMES = ",".join(f"x{column}" for column in range(14)) + ",class"
RPART = """library(rpart); given <- commandArgs(TRUE); extras <- as.integer(given[2])
table <- read.csv(given[1], na.strings="?", stringsAsFactors=TRUE)
control <- rpart.control(cp=0, xval=0, maxsurrogate=5 * extras, maxcompete=4 * extras)
cat(min(replicate(3, system.time(rpart(class ~ ., table, control=control))[["elapsed"]])))"""
# rpart's default limits.
LIKE_RPART = {"algorithm": "cart", "max_depth": 30, "min_samples_split": 20, "min_samples_leaf": 7}


def run(*command):
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def j48_seconds(file):
    printed = run(*WEKA, "weka.classifiers.trees.J48", "-no-cv", "-t", file)
    return float(re.search(r"Time taken to build model: ([\d.]+)", printed)[1])


def lines(adult):
    data = adult.read_bytes()
    table = read_table(data, adult.name).table

    def ours(settings):
        return best_time(lambda: grow_table(table, settings).steps)

    yield HEADER
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "adult.csv")
        file.write_text(f"{NAMES}\n{data.decode().replace(', ', ',').strip()}\n")
        j48 = min(j48_seconds(file) for _ in range(2))
        yield Row("`c45`, pruned", ours({"algorithm": "c45", "max_depth": "none"}), "J48", j48, 2)
        cart = ours(LIKE_RPART)
        for peer, extras in (("rpart", "1"), ("rpart, no surrogates or competitors", "0")):
            yield Row("`cart`", cart, peer, float(run("Rscript", "-e", RPART, file, extras)), 2)
