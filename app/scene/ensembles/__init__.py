"""What the page draws of an ensemble. The shapes are declared in static/core/ensemble.d.ts."""
