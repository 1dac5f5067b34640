"""What a column's name says about its role."""

import re

_TARGET_NAMES = {"class", "target", "label", "outcome", "species"}
_WEIGHT_NAMES = {"count", "counts", "frequency", "freq", "weight", "weights", "sample weight", "n"}

_ANSWERS = _TARGET_NAMES | {"classification", "decision", "result", "diagnosis", "survived", "churn", "play"}
# Two columns with these names may hold class counts.
CLASS_PAIRS = (
    *({"yes", "no"}, {"plus", "minus"}, {"+", "-"}, {"+", "−"}),
    *({"positive", "negative"}, {"pos", "neg"}, {"good", "bad"}),
)

_ID_WORDS = {"id", "uuid", "guid"}
_NUMBERING = {"#", "no", "nr", "num", "number", "index", "idx", "code", "name", "№"}
_COUNTERS = {
    *("#", "no", "nr", "№", "index", "idx", "rid", "tid", "rowid", "rownames", "sno", "unnamed 0"),
    *("unnamed 0 1", "编号", "序号", "番号", "번호"),
}
# What a row may stand for.
_THINGS = {
    *("student", "pupil", "person", "patient", "customer", "client", "employee", "passenger", "applicant"),
    *("participant", "respondent", "subject", "individual", "user", "player", "name", "day", "example"),
    *("instance", "sample", "case", "record", "row", "item", "observation", "obs", "point", "object"),
    *("serial", "roll", "s", "sl", "sr", "animal", "email", "email address", "username"),
}
_MEASURES = {
    *("feature", "attribute", "value", "age", "hour", "hours", "year", "years", "time", "month", "months"),
    *("week", "weeks", "days", "size", "level", "score", "dose", "length", "height", "width", "weight"),
    *("experience", "distance", "temperature", "income", "price", "rooms"),
}
_DATES = {"date", "dob", "born", "birthday", "timestamp", "datum", "fecha"}
_OUTLINES = {"version", "ver", "firmware", "section", "chapter", "clause", "paragraph"}
_CODES = {"zip", "zipcode", "postcode", "postal", "plz", "code", "phone", "tel", "isbn", "pin"}
_PROSE = {"comment", "comments", "note", "notes", "remark", "remarks", "description", "text"}


def words(name: str) -> list[str]:
    """PassengerId, passenger_id and Passenger ID all give passenger, id."""
    return re.findall(r"[^\W_]+|[#№]", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


def is_target_name(name: str) -> bool:
    return name.lower() in _TARGET_NAMES


def is_answer_word(cell: str) -> bool:
    """A word that names a column of classes, and is hardly ever a class itself."""
    return cell.strip().rstrip("?").lower() in _ANSWERS


def is_outline_name(name: str) -> bool:
    """Under such a name, 1.10 comes after 1.9."""
    return bool(_OUTLINES.intersection(words(name))) and not _DATES.intersection(words(name))


def is_weight_name(name: str) -> bool:
    return " ".join(words(name)) in _WEIGHT_NAMES


def is_identifier_name(name: str) -> bool:
    parts = words(name)
    if not parts:
        return False
    numbered_thing = len(parts) > 1 and parts[0] in _THINGS and parts[-1] in _NUMBERING
    return numbered_thing or " ".join(parts) in _COUNTERS or bool({parts[0], parts[-1]} & _ID_WORDS)


def is_code_name(name: str) -> bool:
    return is_identifier_name(name) or is_thing_name(name) or bool(_CODES.intersection(words(name)))


def is_thing_name(name: str) -> bool:
    return len(name) > 1 and name.lower() in _THINGS


def is_measure_name(name: str) -> bool:
    """x, x1 and Hours name something measured, even where the values happen to be 1, 2, 3."""
    return bool(re.fullmatch(r"[^\W\d]_?\d*", name) or _MEASURES.intersection(words(name)))


def is_prose_name(name: str) -> bool:
    return bool(_PROSE.intersection(words(name)))
