"""What the Code panel is sent."""

import pytest

from treestep.app.store import open_table
from treestep.app.tables import Reading
from treestep.engine import grow_table
from treestep.engine.textbook.listing import listing_of


@pytest.mark.parametrize("table", ["ten_points", "restaurant", "penguins", "sine"])
def test_highlighting_leaves_the_tested_text_as_it_is_and_every_step_has_a_line(client, table):
    trace = grow_table(open_table(table, Reading()).table, {"max_depth": 2})
    code = client.get(f"/api/code?table={table}&max_depth=2").json()
    assert (
        "".join("".join(text for _, text in line) + "\n" for line in code["lines"]) == listing_of(trace).text
    )
    steps = client.get(f"/api/code_steps?table={table}&max_depth=2&page=0").json()
    assert len(steps) == len(trace.steps)
    assert {step["mark"] for step in steps} <= set(code["marks"])


@pytest.mark.parametrize("page", [-1, 1])
def test_a_page_past_the_steps_is_refused(client, page):
    response = client.get(f"/api/code_steps?table=ten_points&page={page}")
    assert 400 <= response.status_code < 500
    assert "page must be" in response.json()["detail"]
