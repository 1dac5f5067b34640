"""The words and arithmetic of bagging, forests and boosting."""
