"""The JSON that the page draws. Its shapes are declared in static/core/scene.d.ts."""
