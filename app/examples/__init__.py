"""The tables that come with treestep. `scripts/make_examples.py` writes the generated and borrowed ones."""

from dataclasses import dataclass, field
from importlib.resources import files


@dataclass(frozen=True)
class Example:
    id: str
    title: str
    # What it teaches.
    about: str
    credit: str
    # Growth settings that the table menu applies when it opens the example.
    settings: dict[str, str] = field(default_factory=dict)

    @property
    def data(self) -> bytes:
        return files(__name__).joinpath(f"{self.id}.csv").read_bytes()


_MADE_HERE = "Made for treestep."
_SEEDED = "Seeded random points, made for treestep."

EXAMPLES = {
    example.id: example
    for example in (
        Example(
            "ten_points",
            "Ten points",
            "Five of each class on two features: small enough to check every number by hand.",
            _MADE_HERE,
        ),
        Example(
            "ten_students",
            "Ten students",
            "Two yes-or-no questions, and a split that gains a little but changes no prediction.",
            "A classroom exercise.",
        ),
        Example(
            "play_tennis",
            "Play tennis",
            "The classic ID3 table: four columns of categories and a branch for each value.",
            "Quinlan, Induction of Decision Trees (1986).",
        ),
        Example(
            "weather_numeric",
            "Weather with numbers",
            "The tennis days with measured temperature and humidity: thresholds beside categories.",
            "Quinlan, C4.5: Programs for Machine Learning (1993).",
        ),
        Example(
            "restaurant",
            "Restaurant",
            "Will we wait for a table? Ten columns, a five-way tie and a branch that no row takes.",
            "Russell and Norvig, Artificial Intelligence: A Modern Approach.",
        ),
        Example(
            "loan_default",
            "Loan default",
            "Gini and two-way splits, where an income threshold ties with a set of categories.",
            "Tan, Steinbach and Kumar, Introduction to Data Mining.",
            {"algorithm": "cart"},
        ),
        Example(
            "inbox",
            "Inbox",
            "Spam or real? Entropy and Gini choose different first questions.",
            _MADE_HERE,
        ),
        Example(
            "two_switches",
            "Two switches",
            "XOR in four rows: each column gains nothing, yet together they are never wrong.",
            _MADE_HERE,
            {"zero_gain": "split"},
        ),
        Example(
            "iris",
            "Iris",
            "Three species: one cut isolates the first, and the other two overlap.",
            "Anderson's measurements as printed by Fisher (1936), from scikit-learn (BSD 3-Clause).",
        ),
        Example(
            "penguins",
            "Palmer penguins",
            "Real field data, with numbers, categories and a few missing values.",
            "Gorman, Williams and Fraser (2014), from Horst, Hill and Gorman's palmerpenguins (CC0).",
        ),
        Example(
            "xor",
            "XOR",
            "Neither feature helps alone, so a greedy first cut is a guess.",
            _SEEDED,
        ),
        Example(
            "moons",
            "Two moons",
            "A curved boundary built from boxes; a deep tree starts to chase the noise.",
            _SEEDED,
        ),
        Example(
            "diagonal",
            "Diagonal",
            "One slanted line parts the classes, but a tree needs a staircase.",
            _SEEDED,
        ),
        Example(
            "noisy_corner",
            "Noisy corner",
            "A rule of two questions with some labels flipped: a full tree overfits, and pruning helps.",
            _SEEDED,
            {"max_depth": "none", "holdout": "0.5", "seed": "1"},
        ),
        Example(
            "sine",
            "Noisy sine",
            "Regression on one feature: each leaf predicts a mean, so the curve becomes steps.",
            _SEEDED,
            {"max_depth": "3"},
        ),
        Example(
            "auto_mpg",
            "Auto MPG",
            "Regression on real cars: which measurements explain miles per gallon?",
            "Ramos and Donoho's cars data (1982, StatLib), from vega_datasets.",
            {"max_depth": "3"},
        ),
    )
}

FIRST_EXAMPLE = "ten_points"
