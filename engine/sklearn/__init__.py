"""treestep with scikit-learn, which the extra "sklearn" installs."""

from treestep.engine.sklearn.estimators import TreeClassifier, TreeRegressor

__all__ = ["TreeClassifier", "TreeRegressor"]
