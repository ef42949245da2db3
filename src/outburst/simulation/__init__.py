"""Seeded stand-ins for records that mines do not publish. Whatever is made from them must say so."""

from outburst.simulation.faces import simulate_faces
from outburst.simulation.mines import simulate_mines

__all__ = ["simulate_faces", "simulate_mines"]
