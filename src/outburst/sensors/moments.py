"""A sensor's times are milliseconds from 1970 on the mine's own clock, which has no time zone."""

from datetime import datetime, timedelta

SECOND, MINUTE, HOUR, DAY = 1000, 60_000, 3_600_000, 86_400_000
_EPOCH = datetime(1970, 1, 1)
_MILLISECOND = timedelta(milliseconds=1)


def milliseconds(moment: datetime) -> int:
    """A moment with an offset from UTC is taken on this computer's clock."""
    local = moment.astimezone().replace(tzinfo=None) if moment.tzinfo else moment
    return (local - _EPOCH) // _MILLISECOND


def now() -> int:
    return milliseconds(datetime.now())


def moment_of(time: int) -> datetime:
    return _EPOCH + _MILLISECOND * int(time)
