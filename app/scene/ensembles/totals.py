"""The totals of some rows after any member, without adding up all the members before it at every step."""

from collections.abc import Hashable, Sequence
from weakref import ref

from treestep.app.cache import Cache
from treestep.app.study import Study, check_step
from treestep.engine.ensembles import Ensemble
from treestep.engine.errors import SettingError
from treestep.engine.table import Column, Floats

_KEPT_EVERY = 10

_kept: Cache[Floats] = Cache(32_000_000, lambda totals: totals.nbytes + 1_000)


def whole_of(study: Study) -> Ensemble:
    if study.whole is None:
        raise SettingError("This is about a whole ensemble: set ensemble, and leave out member.")
    return study.whole


def member_at(ensemble: Ensemble, step: int) -> int:
    """The last member that counts at a step, which is from 1."""
    check_step(ensemble, step)
    return ensemble.steps[step - 1].member


def totals_after(ensemble: Ensemble, member: int, columns: Sequence[Column], name: Hashable) -> Floats:
    """`name` tells these rows from any others that the ensemble is asked about."""
    owner = ref(ensemble)
    known = ((last, _kept.get((owner, name, last))) for last in range(member, -1, -1))
    last, totals = next(((last, totals) for last, totals in known if totals is not None), (-1, None))
    totals = ensemble.starting_totals(len(columns[0].values)) if totals is None else totals.copy()
    for following in range(last + 1, member + 1):
        ensemble.add(totals, following, ensemble.answers(following, columns))
        if following == member or following % _KEPT_EVERY == 0:
            _kept.put((owner, name, following), totals.copy())
    return totals
