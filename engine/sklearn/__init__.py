"""treestep with scikit-learn, which the extra "sklearn" installs."""

from treestep.engine.sklearn.estimators import TreeClassifier, TreeRegressor
from treestep.engine.sklearn.replaying import replay

__all__ = ["TreeClassifier", "TreeRegressor", "replay"]
