"""What one member of an ensemble does with each row."""

from typing import NamedTuple

import numpy as np

from treestep.engine import Ensemble, Floats, Ints
from treestep.engine.ensembles import ReplayedEnsemble, reweigh


class MemberRows(NamedTuple):
    """A number for each row that was asked about. What does not apply to the kind of ensemble is None."""

    # The member's class or number.
    answers: Floats
    # The times that the row was drawn, or AdaBoost's weight; 0 for a row that does not grow the tree.
    weights: Floats | None = None
    next_weights: Floats | None = None
    # Gradient boosting: the prediction or probability that the round starts from, and what it misses by.
    before: Floats | None = None
    residuals: Floats | None = None


def member_rows(ensemble: Ensemble, member: int, rows: Ints) -> MemberRows:
    table, trace, contribution = ensemble.table, ensemble.members[member], ensemble.contributions[member]
    if ensemble.start is not None:
        truth, residuals = table.target.values[rows], trace.table.target.values[rows]
        if table.classes:
            truth = (truth == ensemble.fitted_code(member)).astype(np.float64)
        answers = ensemble.answers(member, table.features, rows)
        return MemberRows(answers, before=truth - residuals, residuals=residuals)
    if isinstance(ensemble, ReplayedEnsemble):
        given = (
            [ensemble.times_drawn[member]]
            if ensemble.is_bagged
            else ensemble.row_weights[member : member + 2]
        )
        spread = np.zeros((len(given), len(table)))
        spread[:, ensemble.context.training] = given
        return MemberRows(ensemble.answers(member, table.features, rows), *spread[:, rows])
    assert trace.table.weights is not None
    training, weights = trace.context.training, np.zeros(len(table))
    weights[training] = trace.table.weights[training]
    if ensemble.is_bagged:
        return MemberRows(ensemble.answers(member, table.features, rows), weights[rows])
    answers, following = ensemble.answers(member, table.features), weights.copy()
    wrong = (answers != table.target.values)[training]
    following[training] = reweigh(weights[training], wrong, contribution.weight)
    return MemberRows(answers[rows], weights[rows], following[rows])
