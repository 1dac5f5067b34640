"""The working of every kind of ensemble, on awkward tables."""

import math

import pytest
from explain.seeded_ensembles import KINDS, seeded_ensembles

from treestep.app.core.json_text import to_json
from treestep.app.explain.ensembles import working
from treestep.app.explain.ensembles.solution import rounds
from treestep.app.scene.ensembles import scene_json, stages
from treestep.app.scene.points import sample_rows
from treestep.app.scene.predicting import votes
from treestep.app.study import Study
from treestep.engine.table import Column


@pytest.mark.parametrize("kind", KINDS)
def test_the_printed_numbers_come_to_the_answer(kind):
    checked = 0
    for seed, ensemble in seeded_ensembles(kind, range(100, 130)):
        blocks = [block for index in range(len(ensemble.steps)) for block in working.of_step(ensemble, index)]
        for line in (line for block in blocks for line in block.equations):
            for stage in (stage for stage in line.stages if not math.isnan(stage.value)):
                assert stage.value == pytest.approx(line.answer.value, rel=0.02, abs=0.06), (seed, line.text)
                checked += 1
    assert checked > 100


@pytest.mark.parametrize("kind", KINDS)
def test_the_page_the_solution_and_a_prediction_agree(kind):
    for seed, ensemble in seeded_ensembles(kind, range(200, 225)):
        study, last = Study("", None, ensemble), len(ensemble.members)
        assert to_json(scene_json.timeline(ensemble, sample_rows(ensemble)))
        assert sum(getattr(part, "text", "") == f"Tree {last}" for part in rounds(ensemble, "table")) == 1
        stage = stages.step_replies(study, ensemble, last)[f"stage?step={last}"]
        assert stage["predicted"].tolist() == ensemble.predict_codes(ensemble.table.features).tolist(), seed
        row = [
            Column(column.name, column.values[:1], column.categories) for column in ensemble.table.features
        ]
        assert votes(ensemble, row, "first", last - 1)["prediction"] == ensemble.predict(row)[0], seed
