"""The whole trace, for scripts."""

from typing import Any

from treestep.app.api.routing import Router
from treestep.app.scene.trace_json import trace_json
from treestep.app.study import Study

router = Router()


@router.get("/api/trace")
def trace(study: Study) -> dict[str, Any]:
    """Every node and step of the tree that these settings grow."""
    return trace_json(study)
