import html
import json
import os
import re
import secrets
import subprocess
import sys

import nbformat
import numpy as np
import pandas as pd
import polars as pl
import pytest
from export.exporting import LABELS, LABELS_FILE, scene_in
from web.stalling import eventually

from treestep.app import explore
from treestep.engine.errors import InputError

COLUMNS = {"hours": [1.0, 2.5, 3.0, None, 8.0, 9.5], "mood": list("uvuvuv"), "result": list("nnnyyy")}
ROWS = [[hours, mood] for hours, mood in zip(COLUMNS["hours"], COLUMNS["mood"], strict=True)]

CELLS = [
    "from treestep.app import explore\nexplore('ten_points', height=560)",
    f"import pandas as pd\nexplore(pd.DataFrame({COLUMNS}), target='result', step=2, height=560)",
]


def shown(explorer):
    return scene_in(html.unescape(re.search('srcdoc="(.*?)"', explorer._repr_html_(), re.DOTALL)[1]))


def test_frames_arrays_and_files_give_the_same_tree(tmp_path):
    pd.DataFrame(COLUMNS).to_csv(tmp_path / "t.csv", index=False)
    names, y = ["hours", "mood"], pd.Series(COLUMNS["result"], name="result")
    explorers = [
        explore(pd.DataFrame(COLUMNS), target="result"),
        explore(pl.DataFrame(COLUMNS), "result"),
        explore(pd.DataFrame(COLUMNS)[names], y),
        explore(COLUMNS),
        explore(ROWS, y, feature_names=names),
        explore(np.array(ROWS, dtype=object), target=y, feature_names=np.array(names)),
        explore(tmp_path / "t.csv", target="result"),
        explore(str(tmp_path / "t.csv")),
    ]
    first, *others = (shown(explorer) for explorer in explorers)
    assert first["nodes"][0]["question"]["threshold"] == 5.5
    for other in others:
        assert (other["nodes"], other["steps"]) == (first["nodes"], first["steps"])


def test_every_setting_is_a_keyword(tmp_path):
    frame = pd.DataFrame(COLUMNS)
    frame.to_csv(tmp_path / "test.csv", index=False)
    explorer = explore(
        frame, criterion="gini", max_depth=None, ignore=frame.columns[1:2], test_table=tmp_path / "test.csv"
    )
    settings, features = explorer.trace.settings, explorer.trace.table.features
    assert (settings.criterion, settings.max_depth, len(features)) == ("gini", None, 1)
    assert explorer.trace.summary.test_score == 1


@pytest.mark.parametrize(
    ("arguments", "keywords", "words"),
    [
        ([COLUMNS], {"max_dept": 2}, "Did you mean max_depth"),
        ([COLUMNS], {"target": "grade"}, "grade"),
        ([COLUMNS], {"step": 99}, "no step 99"),
        ([COLUMNS], {"height": '9"><b>'}, "height must be"),
        ([COLUMNS], {"test_table": {"hours": [1]}}, "test_table: .*no column “mood”"),
        (["no_such.csv"], {}, "Cannot read"),
        (["iris", [1, 2]], {}, "name a column as target"),
        ([ROWS, [1, 2]], {}, "same number"),
        ([ROWS], {"feature_names": ["a"]}, "each column"),
        ([42], {}, "Give a data frame"),
    ],
)
def test_bad_input_is_refused_in_words(arguments, keywords, words):
    with pytest.raises(InputError, match=words):
        explore(*arguments, **keywords)


def test_labels_stay_text_and_the_explorer_can_be_saved(tmp_path):
    explorer = explore(LABELS_FILE)
    assert re.findall(r"</?(\w+)", explorer._repr_html_()) == ["div", "iframe", "iframe", "div"]
    assert shown(explorer)["table"]["target"] == LABELS[1]
    assert "2 leaves" in repr(explorer)
    explorer.save(tmp_path / "tree.dot")
    assert (tmp_path / "tree.dot").read_text(encoding="utf-8").startswith("digraph")


def test_importing_the_package_loads_nothing_heavy():
    code = "import sys, treestep.app; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-P", "-c", code]).returncode == 0


@pytest.fixture
def lab(tmp_path):
    """The address of a notebook that has not been run, in a JupyterLab of its own."""
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in CELLS])
    notebook.metadata.kernelspec = kernel
    nbformat.write(notebook, tmp_path / "two.ipynb")
    folders = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    token = secrets.token_hex()
    environment = {**os.environ, **{name: str(tmp_path / name) for name in folders}, "JUPYTER_TOKEN": token}
    options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0", "--expose-app-in-browser"]
    # Else it would look for news, updates and extensions.
    offline = [
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    command = [sys.executable, "-m", "jupyterlab", *options, *offline, "--log-level=ERROR"]

    def announcements():
        assert process.poll() is None
        return [file for file in tmp_path.glob("*/jpserver-*.json") if file.stat().st_size]

    with subprocess.Popen(command, cwd=tmp_path, env=environment) as process:
        try:
            found = eventually(announcements)
            yield f"{json.loads(found[0].read_text())['url']}doc/tree/two.ipynb?token={token}"
        finally:
            process.terminate()


def assert_each_steps_alone(page):
    first, second = (page.locator(".jp-OutputArea iframe").nth(at).content_frame for at in (0, 1))
    for frame, step in ((first, 1), (second, 2)):
        frame.owner.scroll_into_view_if_needed()
        frame.locator(f"body[data-step='{step}']").wait_for()
    first.locator(".js-plotly-plot").first.wait_for()
    second.get_by_role("button", name="Next").click()
    second.locator("body[data-step='3']").wait_for()
    page.keyboard.press("ArrowRight")
    second.locator("body[data-step='4']").wait_for()
    assert "hours" in second.locator(".told").inner_text()
    assert first.locator("body").get_attribute("data-step") == "1"
    first.get_by_role("button", name="End", exact=True).click()
    first.get_by_text("Done: the tree has").first.wait_for()
    assert second.locator("body").get_attribute("data-step") == "4"


def test_two_explorers_step_in_jupyterlab_and_survive_a_save(lab, browser, tmp_path):
    def command(name):
        page.evaluate("async (name) => { await jupyterapp.commands.execute(name) }", name)

    with browser.new_context(viewport={"width": 1366, "height": 1500}) as context:
        context.set_default_timeout(90_000)
        page = context.new_page()
        page.goto(lab)
        page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle'"
        )
        command("notebook:run-all-cells")
        assert_each_steps_alone(page)
        command("docmanager:save")
        saved = nbformat.read(tmp_path / "two.ipynb", 4)
        assert sum("text/html" in out.get("data", {}) for cell in saved.cells for out in cell.outputs) == 2
        assert not any("image/svg+xml" in out.get("data", {}) for cell in saved.cells for out in cell.outputs)
        page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
        page.reload()
        assert_each_steps_alone(page)
