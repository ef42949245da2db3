"""The followed folder's sensors as they stand now: a part of the Sensors page."""

from datetime import datetime, timedelta

from fastapi import APIRouter
from starlette.requests import Request
from starlette.responses import Response

from outburst.sensors.history import Standing
from outburst.web.rendering import render
from outburst.web.state import Held

RECENT, LONG_GONE = timedelta(hours=8), timedelta(days=3)
router = APIRouter()


@router.get("/live-sensors")
def table(request: Request, state: Held) -> Response:
    now = datetime.now()
    standings = sorted(state.sensors.standings(at=now), key=_worst_first)
    return render(
        request,
        "parts/live_sensors.html",
        feed=request.app.state.sensor_feed,
        standings=standings,
        highest=state.sensors.highest(now - RECENT, now),
        places=state.rules.sensors.limits,
        now=now,
    )


def _worst_first(standing: Standing) -> tuple[bool, int, str]:
    """One that has been silent for days was probably taken down, and goes last."""
    long_gone = bool(standing.age and standing.age > LONG_GONE)
    return long_gone, ("red", "amber", None).index(standing.warning), standing.sensor.location
