"""Reads the feature space as a user sees it: positions on the screen, and the colours painted there."""

PIXEL = """([x, y]) => {
    const chart = document.querySelector(".space-chart"), { xaxis, yaxis } = chart._fullLayout;
    const { left, top } = chart.getBoundingClientRect();
    return [left + xaxis._offset + xaxis.d2p(x), top + yaxis._offset + yaxis.d2p(y)];
}"""

PAINT = """([layer, places]) => {
    const { xaxis, yaxis } = document.querySelector(".space-chart")._fullLayout;
    const canvas = document.querySelector(`[data-layer=${layer}]`);
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    return places.map(([x, y]) => {
        const [left, top] = [xaxis._offset + xaxis.d2p(x), yaxis._offset + yaxis.d2p(y)].map(Math.floor);
        const at = top * canvas.width + left;
        return [...data.slice(4 * at, 4 * at + 4)];
    });
}"""

REGIONS, ROWS, MARKS = "regions", "rows", "marks"


def pixel(page, x, y):
    return page.evaluate(PIXEL, [x, y])


def paint(page, layer, places):
    """Red, green, blue and alpha at each place on the axes."""
    return page.evaluate(PAINT, [layer, places])


def tints(page, places):
    """The class whose colour lies under each place, or None."""
    colours = page.evaluate("import('treestep/core/palette').then(p => [0, 1, 2, 3].map(p.classColour))")
    known = [list(bytes.fromhex(colour[1:])) for colour in colours]

    def tint(found):
        near = (
            k for k, own in enumerate(known) if all(abs(a - b) < 9 for a, b in zip(own, found, strict=False))
        )
        return next(near, None) if found[3] else None

    return [tint(found) for found in paint(page, REGIONS, places)]


def points(page):
    """Where Plotly was told to draw each point."""
    return page.evaluate(
        "(({ x, y }) => x.map((at, n) => [at, y[n]]))(document.querySelector('.space-chart').data[0])"
    )
