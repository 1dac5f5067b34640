"""An ensemble as a lesson's template sees it. Its trees are numbered from 1, as on the screen."""

from statistics import fmean

from treestep.app.learn.tree import ExplorerState, LessonTree, study_of
from treestep.engine import Part
from treestep.engine.ensembles import Contribution, EnsembleScores


class LessonEnsemble:
    def __init__(self, table: str, **settings: object) -> None:
        self.query, study = study_of(table, settings)
        assert study.whole
        self.model, self.summary = study.whole, study.whole.summary
        self.trees = len(self.model.members)
        self.rows = len(self.model.part_rows(Part.TRAIN))

    def after(self, trees: int) -> ExplorerState:
        return ExplorerState(self.query, trees - 1)

    @property
    def end(self) -> ExplorerState:
        return ExplorerState(self.query, len(self.model.steps) - 1)

    def member(self, number: int) -> LessonTree:
        return LessonTree(**self.query, member=number)

    def contribution(self, number: int) -> Contribution:
        return self.model.contributions[number - 1]

    def scores(self, trees: int) -> EnsembleScores:
        return self.model.curve[trees - 1]

    def left_out(self, number: int) -> int:
        """The rows that a tree did not draw."""
        return len(self.model.members[number - 1].part_rows(Part.OUT_OF_BAG))

    def heaviest_share(self, number: int) -> float:
        """The share of all the weight that a tree's heaviest row has."""
        weights = self.model.members[number - 1].table.weights
        assert weights is not None
        return float(weights.max() / weights.sum())

    @property
    def roots(self) -> list[str]:
        """The column that each tree asks about first."""
        return [split.feature for member in self.model.members if (split := member.nodes[0].split)]

    @property
    def mean_member_score(self) -> float:
        """The mean test score of its trees, each by itself."""
        return fmean(member.summary.test_score or 0 for member in self.model.members)
