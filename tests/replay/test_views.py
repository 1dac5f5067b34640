"""Every panel and export of a replayed model works, and tells of that model."""

import json

import numpy as np
import pytest
from fitted_models import KINDS, fitted_case
from oracles.listing_run import engine_nodes, listing_nodes, run

from treestep.app import explore
from treestep.app.api.one_file.replies import all_replies
from treestep.app.compare.rivals import rival_replies
from treestep.app.core.json_text import to_json
from treestep.app.export.python_code import tree_python
from treestep.app.scene.predicting import predict
from treestep.app.scene.scene_json import bare_scene
from treestep.engine.textbook import listing_of


def check_views(kind, seed, folder):
    model, X, y, weights = fitted_case(kind, seed)
    explorer = explore(model, X, y, sample_weight=weights)
    study = explorer.study
    written = to_json([bare_scene(study), dict(all_replies(study)), dict(rival_replies(study))]).decode()
    assert "\\ud800" not in written
    for ending in ("md", "json"):
        explorer.save(folder / f"{seed}.{ending}")
    assert f"scikit-learn {kind.__name__}" in (folder / f"{seed}.md").read_text("utf-8")

    rows = [{f"x{at}": value for at, value in enumerate(row)} for row in X.tolist()]
    for row, expected in zip(rows[:5], model.predict(X[:5]).tolist(), strict=True):
        assert predict(study, json.dumps({n: repr(v) for n, v in row.items() if not np.isnan(v)}))[
            "prediction"
        ] == pytest.approx(expected)
    trace = study.whole.members[-1] if study.whole else study.trace
    assert list(listing_nodes(run(listing_of(trace).text, trace))) == list(engine_nodes(trace))
    if not study.whole:
        exported = {}
        exec(tree_python(trace), exported)
        assert [exported["predict"](row) for row in rows] == model.predict(X).tolist()


@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.__name__)
def test_every_view_follows_the_model(kind, tmp_path):

    check_views(kind, 0, tmp_path)
