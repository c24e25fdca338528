"""Follows a media source's position. OBS sends no event for a seek, so it is polled."""

import time

from redpen_obs.obs.connection import Connection

MEDIA_KINDS = ("ffmpeg_source", "vlc_source")
POLL_S = 0.04
_TRUSTED_S = 1.0

_PLAYING = "OBS_MEDIA_STATE_PLAYING"
_STILL = ("OBS_MEDIA_STATE_PAUSED", "OBS_MEDIA_STATE_BUFFERING")


class Playhead:
    def __init__(self) -> None:
        self.input: str | None = None
        self._reading: tuple[str, float, bool, float] | None = None

    def now(self) -> tuple[float, bool] | None:
        """Seconds, and whether it plays. None if it is stopped, has ended, or has gone unheard."""
        if not (reading := self._reading):
            return None
        name, position_s, playing, at = reading
        age_s = time.monotonic() - at
        if name != self.input or age_s > _TRUSTED_S:
            return None
        return position_s + age_s * playing, playing

    def poll(self, obs: Connection) -> None:
        if not (name := self.input):
            return
        status = obs.ask("GetMediaInputStatus", inputName=name)
        state, cursor_ms = status.get("mediaState"), status.get("mediaCursor")
        if cursor_ms is None or state not in (_PLAYING, *_STILL):
            self._reading = None
        else:
            self._reading = name, max(cursor_ms, 0) / 1000, state == _PLAYING, time.monotonic()
