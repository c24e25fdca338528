"""What OBS's state says about one sound device: whether to listen to it, and whether it is dead."""

import time
from collections.abc import Mapping, Sequence

from redpen_obs.config.listen import ListenSettings
from redpen_obs.listen.devices import Source, answers_to
from redpen_obs.records import Mixer, Status

DEAD_AIR_S = 10
_MOVING = 0.01
_SILENT = 0.001


class Gate:
    def __init__(self, source: Source, settings: ListenSettings, mixer: Mixer | None) -> None:
        self._source = source
        self._only_when_live = settings.only_when_live
        self._mixer = mixer
        self._muted = False
        self.follows = _followed_input(source, settings.follows)
        """The OBS input whose mute and speaker the device follows."""

    def closed(self) -> Status | None:
        """Why the device's sound is being thrown away, if it is."""
        live = self._mixer.live() if self._mixer else None
        if self._only_when_live and not live:
            detail = "Not listening until OBS streams or records."
            if live is None:
                return Status(state="warn", detail=detail, remedy="Connect OBS, or turn off only_when_live.")
            return Status(state="off", detail=detail)
        if self._mixer and self.follows and live is not None:  # Losing OBS must not open a muted microphone.
            self._muted = bool(self._mixer.muted(self.follows))
        if self._muted:
            return Status(
                state="off",
                detail=f"{self._source.label} is not heard while {self.follows} is muted in OBS.",
                remedy="If it should follow another OBS input, set listen.follows.",
            )
        return None

    def off_air(self, start: float, end: float) -> bool:
        """Whether sound on a device that follows no input can only have come from a muted one."""
        if not self._mixer or (self.follows and self._mixer.muted(self.follows) is not None):
            return False
        meters = self._mixer.levels(start - 0.5, end)
        silent = all(max(meter, default=0) < _SILENT for meter in meters.values())
        return silent and any(self._mixer.muted(name) for name in meters)

    def unguarded(self) -> Status | None:
        """A warning when the device cannot follow a mute, since OBS has no input of the expected name."""
        if not (self._mixer and self.follows) or self._mixer.muted(self.follows) is not None:
            return None
        now = time.monotonic()
        if not self._mixer.levels(now - 1, now):
            return None
        return Status(
            state="warn",
            detail=f"{self._source.label} may be heard while muted: OBS has no input called {self.follows}.",
            remedy="In the setting listen.follows, name the OBS input that this device should follow.",
        )

    def dead_air(self, audible_at: float, any_audible_at: float) -> Status | None:
        """A warning when the device has been silent for a while, and OBS has not.

        OBS's sound may be on another of our devices, unless it is on the input that this one follows.
        """
        now = time.monotonic()
        if not self._mixer or now - audible_at < DEAD_AIR_S:
            return None
        meters = self._mixer.levels(now - DEAD_AIR_S, now)
        all_silent = now - any_audible_at >= DEAD_AIR_S
        moving = [name for name in meters if (all_silent or name == self.follows) and _moves(meters[name])]
        if not moving:
            return None
        route = "In OBS's Advanced Audio Properties set it to Monitor and Output, with this monitoring device"
        own = "Check that the device is not muted in the system, and that Red Pen may use the microphone"
        return Status(
            state="warn",
            detail=f"{self._source.label} is silent, but OBS has sound on {moving[0]}.",
            remedy=f"{route if self._source.loopback else own}; or choose another from `redpen devices`.",
        )


def _followed_input(source: Source, follows: Mapping[str, str]) -> str | None:
    """Unless told otherwise, OBS's own names for a microphone and for the sound that Windows plays."""
    named = [name for name in follows if answers_to(source, name)]
    if named:
        return follows[max(named, key=len)] or None
    if not source.loopback:
        return "Mic/Aux"
    return "Desktop Audio" if source.default and source.host == "wasapi" else None


def _moves(meter: Sequence[float]) -> bool:
    return sum(level > _MOVING for level in meter) > 0.25 * len(meter)
