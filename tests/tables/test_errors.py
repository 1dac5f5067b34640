"""An error that one setting causes names that setting."""

import pytest

from treestep.app.tables import Reading, read_row, read_table
from treestep.engine import InputError

DATA = "size,café,none,debt,y\n1,a,0,-1,p\n2,b,0,-2,q\n2,a,0,-2,q\n".encode()


@pytest.mark.parametrize(
    ("setting", "value", "others"),
    [
        *((name, "absent", {}) for name in ("target", "weight", "parts", "sheet", "encoding", "separator")),
        *((name, ("absent",), {}) for name in ("ignore", "categorical", "numeric", "class_counts")),
        ("encoding", "ascii", {}),
        ("separator", ";", {}),
        ("header", 4, {}),
        ("header", 9, {}),
        ("decimal", "x", {}),
        ("task", "regression", {}),
        ("task", "regression", {"categorical": ("y",)}),
        ("numeric", ("café",), {}),
        ("numeric", ("size",), {"categorical": ("size",)}),
        ("ignore", ("y",), {"target": "y"}),
        ("ignore", ("size", "café", "none", "debt"), {}),
        ("weight", "café", {}),
        ("weight", "none", {}),
        ("weight", "debt", {}),
        ("parts", "café", {}),
        ("class_counts", ("size",), {}),
        ("class_counts", ("size", "debt"), {}),
        ("class_counts", ("size", "none"), {"target": "y"}),
    ],
)
def test_the_error_names_the_setting(setting, value, others):
    with pytest.raises(InputError) as caught:
        read_table(DATA, "t.csv", Reading(**{setting: value}, **others))
    assert caught.value.setting == setting


def test_an_unknown_column_in_a_typed_row_blames_no_setting():
    with pytest.raises(InputError, match="there is no column") as caught:
        read_row(read_table(DATA, "t.csv"), {"absent": "1"})
    assert caught.value.setting is None
