// Waiting for the browser to paint.

export const afterPaint = () => new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
