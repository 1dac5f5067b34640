"""Simulated students, who work a gain out by hand and shorten some of the figures on the way."""

import math
from decimal import ROUND_DOWN, ROUND_HALF_UP, Decimal
from itertools import compress, product

STAGES = ("shares", "logs", "terms", "impurities", "weights", "products", "remainder")


def rounded_steps(number, places, way=ROUND_HALF_UP):
    return float(Decimal(f"{number:.12f}").quantize(Decimal(10) ** -places, way))


def sheet_by_hand(trial, habit, places, way=ROUND_HALF_UP, gini=False):
    """Every cell, written to `places`. `habit` gives the places kept at each stage that is shortened."""

    def keep(stage, number):
        return rounded_steps(number, habit[stage], way) if stage in habit else number

    def impurity(counts):
        shares = [keep("shares", count / sum(counts)) for count in counts if count]
        terms = sum(keep("terms", p * p if gini else -p * keep("logs", math.log2(p))) for p in shares)
        return keep("impurities", 1 - terms if gini else terms)

    cells, after = {"node.impurity": impurity(trial.known.counts)}, 0
    for at, branch in enumerate(trial.branches):
        if branch.samples:
            own, weight = impurity(branch.counts), keep("weights", branch.samples / trial.known.samples)
            cells |= {f"{at}.impurity": own, f"{at}.weight": weight}
            after += keep("products", weight * own)
    cells["weighted"] = keep("remainder", after)
    cells["gain"] = cells["node.impurity"] - cells["weighted"]
    # A weight that was shortened further is written as it was used.
    digits = {name: min(habit.get("weights", places), places) for name in cells if name.endswith(".weight")}
    digits = dict.fromkeys(cells, places) | digits
    return {name: f"{rounded_steps(cells[name], kept, way):.{kept}f}" for name, kept in digits.items()}


def gain_by_hand(*work, **how):
    return sheet_by_hand(*work, **how)["gain"]


def habits(places):
    """Each choice of the stages to shorten, all to the same places."""
    return [dict.fromkeys(compress(STAGES, chosen), places) for chosen in product((0, 1), repeat=len(STAGES))]


def honest_sheets(trial, places, gini=False):
    """What students write who keep as many places as they give, or one more."""
    rounding = [*habits(places), *habits(places + 1)]
    cutting = [{}, dict.fromkeys(("terms", "impurities", "products", "remainder"), places)]
    return [
        *(sheet_by_hand(trial, habit, places, gini=gini) for habit in rounding),
        *(sheet_by_hand(trial, habit, places, ROUND_DOWN, gini) for habit in cutting),
    ]


def honest_gains(trial, places, gini=False):
    return [sheet["gain"] for sheet in honest_sheets(trial, places, gini)]
