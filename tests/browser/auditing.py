"""Runs axe-core in a page."""

import pytest
from folders import ROOT

_AXE = ROOT / "node_modules" / "axe-core" / "axe.min.js"
_AUDIT = """async ([within, options]) => {
  const { violations } = await axe.run(within, { ...options, resultTypes: ["violations"] });
  return violations.flatMap(({ id, nodes }) => nodes.map(node => [id, node.html, node.failureSummary]));
}"""

needs_axe = pytest.mark.skipif(not _AXE.exists(), reason="axe-core comes with `npm ci`")


def violations(page, within="html", **options):
    """Each fault's rule, element and remedy. `options` are those of `axe.run`."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(_AXE.read_text(encoding="utf-8"))
    return page.evaluate(_AUDIT, [within, options])
