"""What the regulation asks of a test's holes and of the advance."""

from functools import cache
from pathlib import Path

from msgspec import Struct, toml

LEADS = ("prediction_lead", "check_lead", "measure_lead", "disturbed_lead")


class Provision(Struct, frozen=True):
    value: float
    article: str


class FaceRules(Struct, frozen=True):
    """For one type of face. Lengths are in metres."""

    least_depth: Provision
    greatest_depth: Provision
    prediction_lead: Provision
    check_lead: Provision
    measure_lead: Provision
    disturbed_lead: Provision


class CycleRules(Struct, frozen=True, cache_hash=True):
    heading: FaceRules
    longwall: FaceRules
    heading_holes: Provision
    inclined_holes: Provision
    inclined_from: Provision
    heading_check_holes: Provision
    outside_heading: Provision
    longwall_spacing: Provision
    longwall_check_spacing: Provision
    uncovering_holes: Provision
    uncovering_check_holes: Provision
    readings_from: Provision
    cuttings_every: Provision
    desorption_every: Provision
    flow_every: Provision
    uncovering_every: Provision
    measures_beside: Provision
    measures_up_dip: Provision
    measures_down_dip: Provision
    thick_seam: Provision
    verify_every: Provision
    verify_at_most: Provision
    verify_closely: Provision
    probe_ahead: Provision
    inside_drained: Provision


@cache
def statutory_cycle() -> CycleRules:
    return toml.decode(Path(__file__).with_name("cycle.toml").read_bytes(), type=CycleRules)
