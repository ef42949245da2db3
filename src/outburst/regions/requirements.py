"""What each rule about a unit gives back."""

from dataclasses import dataclass

from outburst.language import Message
from outburst.rules.verdicts import BELOW_LIMITS, DANGER, UNDETERMINED


@dataclass(frozen=True)
class Requirement:
    """One that is not ``met``, or not shown to be, holds the unit's pass.

    One that ``forbids`` the measure leaves the ground in danger, whatever is measured in it.
    """

    code: str
    met: bool
    message: Message
    forbids: bool = False

    @property
    def verdict(self) -> int:
        if self.met:
            return BELOW_LIMITS
        return DANGER if self.forbids else UNDETERMINED
