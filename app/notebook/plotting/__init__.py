"""`figure`: the feature space as a Plotly figure. Only this package imports Plotly."""
