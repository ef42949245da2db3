"""Where a face is, from the chainages that its records give and the metres that they report."""

from msgspec.structs import replace

from outburst.cycles.states import Whereabouts
from outburst.records.chainages import Chainage


def at_chainage(where: Whereabouts, written: Chainage | None) -> Whereabouts:
    """A chainage that lags behind the metres reported, as when it is copied down, takes no face back."""
    if written is None or (where.written and written == where.written[0]):
        return where
    here, on_plan = written, written
    if where.written:
        last, since = where.written
        reported = moved(last, (where.distance - since) * where.direction)
        if (reported.beyond(written) or 0) * where.direction > 0:
            here = reported
        on_plan = _on_the_plan(where, here)
    return replace(where, chainage=here, written=(written, where.distance), on_plan=on_plan)


def _on_the_plan(where: Whereabouts, here: Chainage) -> Chainage:
    """The plan counts from the face's first survey point. From any other, only the steps count."""
    if where.on_plan is None or here.datum in ("", where.on_plan.datum):
        return here
    return moved(where.on_plan, here.beyond(where.chainage) or 0)


def driven_on(where: Whereabouts, metres: float) -> Whereabouts:
    step = metres * where.direction
    return replace(
        where,
        distance=round(where.distance + metres, 6),
        chainage=where.chainage and moved(where.chainage, step),
        on_plan=where.on_plan and moved(where.on_plan, step),
    )


def moved(chainage: Chainage, step: float) -> Chainage:
    return Chainage(round(chainage.metres + step, 6), chainage.datum)
