import nbformat
from folders import DOCS
from nbclient import NotebookClient


def test_the_example_notebook_runs(tmp_path, monkeypatch):
    for name in ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"):
        monkeypatch.setenv(name, str(tmp_path / name))
    notebook = nbformat.read(DOCS / "guides/scikit-learn.ipynb", 4)
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    _, explorer, trace, agrees, drawn, _, search = (
        {kind: data for output in cell.outputs for kind, data in output.get("data", {}).items()}
        for cell in notebook.cells
        if cell.cell_type == "code"
    )
    assert "<iframe" in explorer["text/html"]
    # The picture that came first has made way for the explorer.
    assert "image/svg+xml" not in explorer
    assert "petal width (cm)" in trace["image/svg+xml"]
    assert "True" in agrees["text/plain"]
    assert drawn["application/vnd.plotly.v1+json"]["frames"]
    assert "image/svg+xml" in search
