"""Regional verification: ground that has passed need not be tested every cycle (Art. 64, 73, 74).

The face's declared regime decides, and never a sheet's title. The default is the local cycle.
"""

from msgspec.structs import replace

from outburst.cycles.allowance import Bound, no_further_than, round_down
from outburst.cycles.naming import face_title
from outburst.cycles.states import (
    CoveredGround,
    Judged,
    NotVerified,
    Ruling,
    State,
    VerificationFailed,
    Verified,
)
from outburst.cycles.terms import Terms
from outburst.language import say
from outburst.records.entries import Entry
from outburst.records.notices import Notice

_NOT_PROBED = Notice(
    "not_probed",
    "informs",
    say(
        "No probe hole reaches far enough ahead, and the set-up names no geophysics, so the local cycle "
        "applies (Art. 73)."
    ),
    "73",
)
_FIRST_OF_TWO = Notice(
    "first_verification",
    "informs",
    say("This is the first of two verifications in a row, so it keeps a prediction's lead (Art. 73)."),
    "73",
)
_NO_CHECK = Notice(
    "region_unrecorded",
    "informs",
    say(
        "No regional check is saved for this face. The signers confirm that its ground has passed (Art. 73)."
    ),
    "73",
)
_BEYOND_CHECK = Notice(
    "beyond_checked_ground",
    "holds",
    say("No regional check that has passed covers the ground here. Save that of the next unit (Art. 73)."),
    "73",
)
# Holes that are steered along the seam leave fewer gaps than the others (Art. 73).
_VERIFIED_WIDELY = ("prediction", "directional_strip")


def why_not_verifying(state: State, test: Judged, terms: Terms) -> Notice | None:
    """What keeps a face whose regime is verification under the local cycle."""
    if isinstance(state.verification, VerificationFailed):
        return state.verification.why
    probe = _short_of_the_probe(state, test, terms)
    return _NOT_PROBED if probe and probe.metres <= 0 else None


def verify(state: State, test: Judged, ruling: Ruling, terms: Terms) -> tuple[State, Ruling]:
    """``ruling`` is what the verification's own holes allow. A pair of them allows more."""
    if ruling.owed != "nothing":
        return replace(state, verification=NotVerified()), ruling
    ground, last = _ground_here(state), state.verification
    check = ground.check if ground else None
    verified = Verified(test.entry, state.where.distance, check)
    every = _verify_every(test, ground, terms)
    if isinstance(last, Verified) and last.check is check and 0 < verified.at - last.at < every:
        ruling = _on_a_pair(every, verified.at - last.at, last.test)
    else:
        ruling = ruling._replace(notices=(*ruling.notices, _FIRST_OF_TWO))
    ruling = no_further_than(ruling, _short_of_the_probe(state, test, terms))
    if not state.checks:
        ruling = ruling._replace(notices=(*ruling.notices, _NO_CHECK))
    return replace(state, verification=verified), no_further_than(ruling, inside_checked_ground(state, terms))


def _on_a_pair(every: float, apart: float, first: Entry) -> Ruling:
    """Our reading of Art. 73: the face may go to its second-last verification plus the interval."""
    advance = round_down(every - apart)
    message = say(
        "Two verifications are due in every {every} m. The one before was {apart} m back, so the next is "
        "owed in {advance} m (Art. 73).",
        every=every,
        apart=round(apart, 2),
        advance=f"{advance:.1f}",
    )
    notices = (Notice("verification_interval", "informs", message, "73"),)
    return Ruling("nothing" if advance else "test", notices, advance, rests_on=(first,))


def _verify_every(test: Judged, ground: CoveredGround | None, terms: Terms) -> float:
    rules = terms.rules.cycle
    every = terms.design.verify_every or rules.verify_every.value
    complex_structure = (test.entry.worst("structure") or 0) >= 3
    if complex_structure or (ground and ground.check.layout not in _VERIFIED_WIDELY):
        return min(every, rules.verify_closely.value)
    return every


def _short_of_the_probe(state: State, test: Judged, terms: Terms) -> Bound | None:
    """A heading keeps a probe hole 10 m ahead, or uses geophysics (Art. 73)."""
    if terms.design.probing == "geophysics" or test.coverage.drilled.face_type == "longwall":
        return None
    ahead, kept = (state.where.probed_to or 0) - state.where.distance, terms.rules.cycle.probe_ahead
    message = say(
        "The probe hole reaches {reach} m ahead, and keeps {lead} m (Art. 73).",
        reach=round(ahead, 2),
        lead=kept.value,
    )
    return Bound(ahead - kept.value, Notice("probe_lead", "informs", message, kept.article))


def _ground_here(state: State) -> CoveredGround | None:
    passed = (each for each in reversed(state.checks) if each.check.passed)
    return next((each for each in passed if each.stretch_at(state.where.chainage)), None)


def inside_checked_ground(state: State, terms: Terms) -> Bound | None:
    """A face stays inside the ground that has passed, and 20 m inside drained ground (Art. 64)."""
    if not state.checks:
        return None
    ground, where = _ground_here(state), state.where
    stretch = ground and ground.stretch_at(where.chainage)
    if not (ground and stretch):
        return Bound(0.0, _BEYOND_CHECK)
    if stretch.start is None or stretch.end is None or where.chainage is None:
        return None
    ahead = _passed_ahead(state)
    kept = terms.rules.cycle.inside_drained.value if ground.check.is_effect_check else 0.0
    message = say(
        "The ground that has passed ends {ahead} m ahead, and the face stays {kept} m inside it (Art. "
        "64, 73).",
        ahead=round(ahead, 1),
        kept=kept,
    )
    return Bound(ahead - kept, Notice("checked_ground", "informs", message, "64, 73"))


def _passed_ahead(state: State) -> float:
    """The metres of ground ahead that have passed, across units that adjoin."""
    (here, datum), direction = state.where.chainage or (0.0, ""), state.where.direction
    spans = [
        sorted(((stretch.start - here) * direction, (stretch.end - here) * direction))
        for each in state.checks
        for stretch in each.stretches
        if each.check.passed and stretch.start is not None and stretch.end is not None
        if stretch.datum == datum
    ]
    ahead = 0.0
    for near, far in sorted(spans):
        ahead = max(ahead, far) if near <= ahead else ahead
    return ahead


def one_failure_ends_verification(state: State, failed: Entry) -> State:
    """Art. 74: the whole region, other faces included, goes over to the local cycle."""
    message = say(
        "The verification of {test} at {face} failed, so the region is under the local cycle (Art. 74).",
        test=failed.title,
        face=face_title(failed.occasion.face),
    )
    why = Notice("verification_failed", "informs", message, "74")
    return replace(state, verification=VerificationFailed(why, failed.occasion.day))


def new_drainage_allows_verification(state: State) -> State:
    """Art. 74: or under regional measures, after whose effect check it is verified again."""
    failed, ground = state.verification, _ground_here(state)
    if not (isinstance(failed, VerificationFailed) and ground and ground.check.is_effect_check):
        return state
    later = failed.day and ground.check.day and ground.check.day > failed.day
    return replace(state, verification=NotVerified()) if later else state
