"""Simulated students, who work a gain out by hand and shorten some of the figures on the way."""

import math
from decimal import ROUND_DOWN, ROUND_HALF_UP, Decimal
from itertools import compress, product

STAGES = ("shares", "logs", "terms", "impurities", "weights", "products", "remainder")


def shortened(number, places, way=ROUND_HALF_UP):
    return float(Decimal(f"{number:.12f}").quantize(Decimal(10) ** -places, way))


def gain_by_hand(trial, habit, places, way=ROUND_HALF_UP, gini=False):
    """`habit` gives the places kept at each stage that is shortened. The gain is written to `places`."""

    def keep(stage, number):
        return shortened(number, habit[stage], way) if stage in habit else number

    def impurity(counts):
        shares = [keep("shares", count / sum(counts)) for count in counts if count]
        terms = sum(keep("terms", p * p if gini else -p * keep("logs", math.log2(p))) for p in shares)
        return keep("impurities", 1 - terms if gini else terms)

    branches = [branch for branch in trial.branches if branch.samples]
    weights = [keep("weights", branch.samples / trial.known.samples) for branch in branches]
    after = sum(keep("products", w * impurity(b.counts)) for w, b in zip(weights, branches, strict=True))
    return f"{shortened(impurity(trial.known.counts) - keep('remainder', after), places, way):.{places}f}"


def habits(places):
    """Each choice of the stages to shorten, all to the same places."""
    return [dict.fromkeys(compress(STAGES, chosen), places) for chosen in product((0, 1), repeat=len(STAGES))]


def honest_gains(trial, places, gini=False):
    """What students write who keep as many places as they give, or one more."""
    rounding = [*habits(places), *habits(places + 1)]
    cutting = [{}, dict.fromkeys(("terms", "impurities", "products", "remainder"), places)]
    return [
        *(gain_by_hand(trial, habit, places, gini=gini) for habit in rounding),
        *(gain_by_hand(trial, habit, places, ROUND_DOWN, gini) for habit in cutting),
    ]
