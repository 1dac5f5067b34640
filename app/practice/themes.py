"""The stories that exercise tables are told in. All of them are made up."""

from typing import NamedTuple


class NumericColumn(NamedTuple):
    name: str
    # From the value most typical of the first class to that most typical of the second.
    values: range


class Theme(NamedTuple):
    title: str
    story: str
    # The identifier column, and the letter that its labels start with.
    identifier: tuple[str, str]
    # Each column's values, from the most typical of the first class to that of the second.
    columns: dict[str, tuple[str, ...]]
    numeric: NumericColumn
    target: str
    classes: tuple[str, str]


THEMES = (
    Theme(
        "Cycling to work",
        "A commuter noted the conditions on some mornings, and how they then travelled.",
        ("Trip ID", "T"),
        {
            "Sky": ("Rain", "Cloud", "Sun"),
            "Wind": ("Strong", "Breeze", "Calm"),
            "Luggage": ("Heavy", "Light"),
            "Start": ("Late", "Early"),
        },
        NumericColumn("Temperature", range(2, 25)),
        "Travel",
        ("Bus", "Bike"),
    ),
    Theme(
        "Seeds in a greenhouse",
        "A gardener sowed seeds in pots, and noted which of them sprouted.",
        ("Pot ID", "P"),
        {
            "Soil": ("Clay", "Sand", "Loam"),
            "Light": ("Dark", "Shade", "Bright"),
            "Watering": ("Weekly", "Daily"),
            "Seed": ("Old", "Fresh"),
        },
        NumericColumn("Temperature", range(8, 27)),
        "Sprouted",
        ("No", "Yes"),
    ),
    Theme(
        "Flats to let",
        "An agency listed some flats, and noted which were let within a month.",
        ("Flat ID", "F"),
        {
            "District": ("Outskirts", "Suburb", "Centre"),
            "Condition": ("Worn", "Fair", "New"),
            "Balcony": ("No", "Yes"),
            "Street": ("Noisy", "Quiet"),
        },
        NumericColumn("Rent", range(1300, 450, -50)),
        "Let",
        ("No", "Yes"),
    ),
    Theme(
        "Parcels on time",
        "A courier looked back at some parcels, to learn which arrive on time.",
        ("Parcel ID", "P"),
        {
            "Service": ("Economy", "Standard", "Express"),
            "Size": ("Large", "Medium", "Small"),
            "Area": ("Rural", "City"),
            "Posted": ("Evening", "Morning"),
        },
        NumericColumn("Distance", range(400, 0, -20)),
        "Arrival",
        ("Late", "On time"),
    ),
    Theme(
        "The driving test",
        "A driving school kept notes on its learners, and on how their first test went.",
        ("Learner ID", "L"),
        {
            "Practice": ("Rare", "Weekly", "Daily"),
            "Traffic": ("Heavy", "Moderate", "Light"),
            "Nerves": ("Tense", "Calm"),
            "Mock test": ("Skipped", "Taken"),
        },
        NumericColumn("Lessons", range(10, 46, 2)),
        "Result",
        ("Fail", "Pass"),
    ),
    Theme(
        "Gym members",
        "A gym looked at some of last year's members, and at who stayed for another year.",
        ("Member ID", "M"),
        {
            "Visits": ("Rare", "Monthly", "Weekly"),
            "Plan": ("Basic", "Plus", "Family"),
            "Trainer": ("No", "Yes"),
            "Joined": ("Alone", "With friend"),
        },
        NumericColumn("Travel time", range(50, 4, -3)),
        "Decision",
        ("Left", "Stayed"),
    ),
)
