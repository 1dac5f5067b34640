"""What a notebook shows: the explorer, a Plotly figure, and a trace's picture."""
