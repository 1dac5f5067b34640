"""Many trees from the one grower: bagging, random forests and boosting."""

from treestep.engine.ensembles.ensemble import Ensemble

__all__ = ["Ensemble"]
