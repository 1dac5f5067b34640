"""The JSON that the page draws. Its shapes are declared in static/types/scene.d.ts."""
