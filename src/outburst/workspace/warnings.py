"""The warnings of a workspace's faces, which also know when each record was saved."""

from datetime import datetime

from outburst.model import Model
from outburst.sensors.history import SensorHistory
from outburst.warning.moments import Saving, Savings
from outburst.warning.warner import Warner
from outburst.workspace.book_tables import Shelf, Version
from outburst.workspace.snapshot import Snapshot


def warner_of(
    snapshot: Snapshot, simulated: bool, model: Model | None = None, sensors: SensorHistory | None = None
) -> Warner:
    def first_of(number: int) -> Saving:
        return _saving(snapshot.lineage(number).versions[0])

    def shelf(name: Shelf) -> dict[int, list[Saving]]:
        own = (each for each in snapshot.shelves[name].values() if each.latest.record.simulated == simulated)
        return {each.number: [_saving(version) for version in each.versions] for each in own}

    return Warner(
        snapshot.ledger(simulated), model, sensors, Savings(first_of, shelf("face"), shelf("check"))
    )


def _saving(version: Version) -> Saving:
    """Its time is on the mine's own clock, as the tests' and the sensors' are."""
    record = None if version.standing == "withdrawn" else version.record
    at = datetime.fromisoformat(version.change.saved_at).replace(tzinfo=None)
    return Saving(record, version.change.number, at)
