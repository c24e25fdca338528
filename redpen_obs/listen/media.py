"""The sound of a media file or a network stream, through PyAV."""

import shutil
import threading
from collections.abc import Generator, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

import av
import numpy as np
from av.container import InputContainer

from redpen_obs.errors import RedPenError
from redpen_obs.listen.child import Child
from redpen_obs.listen.tape import RATE, Sound

SCHEMES = ("http", "https", "rtmp", "rtmps", "rtsp", "srt", "udp", "tcp")
TIMEOUTS_S = (20, 15)
"""For opening a stream, and for each read."""
_NETWORK_ONLY = ",".join((*SCHEMES, "tls", "rtp", "crypto", "httpproxy"))
_LONGEST_HOLE_S = 3600
_BLOCK = 1024
_KEEPS_TRYING = "Check the address, and that the sender is on. Red Pen keeps trying."
_CONVERT = "Give an audio or video file, such as MP3, WAV, MP4 or MKV."


class MediaFile:
    live = False
    burst_s = 0.0

    def __init__(self, path: Path) -> None:
        self.name = path.name
        self._path = path
        if not path.is_file():
            problem = f"{path} is a folder." if path.is_dir() else f"There is no file {path}."
            raise RedPenError(problem, "Check the path of the recording.")
        if not path.stat().st_size:
            raise RedPenError(f"{path} is empty.", _CONVERT)
        with self._open() as container:
            self.duration_s = _duration_s(container)
            if not container.streams.audio or next(_frames(container), None) is None:
                raise RedPenError(f"{path} has no sound.", "Give a recording that has an audio track.")

    def _open(self) -> InputContainer:
        try:
            # The prefix keeps a name such as "debate: part 2.mp3" from being read as a protocol.
            return av.open(f"file:{self._path}", metadata_errors="replace")
        except av.FFmpegError as error:
            raise RedPenError(f"{self._path} cannot be read as sound ({error.strerror}).", _CONVERT) from None

    def blocks(self, stop: threading.Event) -> Generator[Sound, None, None]:
        with self._open() as container:
            try:
                yield from _on_media_time(container)
            except av.FFmpegError as error:
                raise RedPenError(
                    f"{self._path} is damaged part of the way through ({error.strerror}).",
                    "What came before was heard. Remux it (in OBS: File, Remux Recordings) for the rest.",
                ) from None


class Stream:
    """A URL. A web address with a known length is a recording; anything else is live, and reconnects."""

    burst_s = 15.0

    def __init__(self, url: str, headers: Mapping[str, str]) -> None:
        try:
            parts = urlsplit(url)
        except ValueError:
            parts = urlsplit("")
        if parts.scheme not in SCHEMES or not parts.netloc:
            raise RedPenError(
                "That is not an address Red Pen can listen to.", f"Use one of {', '.join(SCHEMES)}."
            )
        # The rest of an address may hold a stream key or a password.
        self.name = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"
        self.live = not parts.scheme.startswith("http")
        self.duration_s: float | None = None
        self._url = url
        self._heard_to: float | None = None
        self._options = {"protocol_whitelist": _NETWORK_ONLY, "analyzeduration": "1000000"}
        if parts.scheme == "rtmp" and parts.query in ("listen", "listen=1"):
            self._url, self._options["listen"] = parts._replace(query="").geturl(), "1"
        if not self.live:
            lines = (" ".join(f"{key}: {value}".split()) for key, value in headers.items())
            self._options |= {"reconnect": "1", "reconnect_delay_max": "4", "live_start_index": "-1"}
            self._options |= {"headers": "".join(f"{line}\r\n" for line in lines)} if headers else {}

    def blocks(self, stop: threading.Event) -> Generator[Sound, None, None]:
        """Returns only when a recording or a playlist is over. A live stream that breaks off raises."""
        reason = "it ended"
        try:
            with av.open(
                self._url, options=self._options, timeout=TIMEOUTS_S, metadata_errors="replace"
            ) as feed:
                if not feed.streams.audio:
                    raise RedPenError(f"{self.name} carries no sound.", "Send a stream with an audio track.")
                if self.name.startswith("http") and (length_s := _duration_s(feed)):
                    if not self.live:  # Otherwise a live playlist has ended, and would start again.
                        self.duration_s = length_s
                        yield from _on_media_time(feed)
                    return
                self.live = True
                frames = _frames(feed)
                yield from _mono(self._unheard(frames) if feed.format.name == "hls" else frames)
        except av.ExitError:
            reason = "nothing arrived"
        except av.FFmpegError as error:
            reason = error.strerror or "it failed"
        raise RedPenError(
            f"No sound from {self.name} ({reason}).", _KEEPS_TRYING if self.live else "Check the address."
        )

    def _unheard(self, frames: Iterator[av.AudioFrame]) -> Iterator[av.AudioFrame]:
        """After a reconnection, a playlist offers its last segment again."""
        heard_to = self._heard_to
        for frame in frames:
            if heard_to is None or frame.time is None or not heard_to - 30 < frame.time <= heard_to:
                heard_to, self._heard_to = None, frame.time
                yield frame


class SrtStream(Stream):
    """PyAV's wheels leave SRT out, so the `ffmpeg` program receives it."""

    def __init__(self, url: str, headers: Mapping[str, str]) -> None:
        super().__init__(url, headers)
        if not (ffmpeg := shutil.which("ffmpeg")):
            raise RedPenError(
                "SRT needs the ffmpeg program, which is not on the PATH.", "Install it, or send UDP or RTMP."
            )
        source = ["-protocol_whitelist", "srt", "-analyzeduration", "1000000", "-i", url, "-map", "0:a:0"]
        self._command = [ffmpeg, *source, "-f", "f32le", "-ac", "1", "-ar", str(RATE), "-"]

    def blocks(self, stop: threading.Event) -> Generator[Sound, None, None]:
        with Child(self._command, stop) as ffmpeg:
            while data := ffmpeg.block(4 * RATE // 25):
                yield np.frombuffer(data, np.float32)
        raise RedPenError(f"No sound from {self.name}.", _KEEPS_TRYING)


def _duration_s(container: InputContainer) -> float | None:
    return container.duration / av.time_base if container.duration else None


def _frames(container: InputContainer) -> Iterator[av.AudioFrame]:
    for packet in container.demux(container.streams.audio[0]):
        with suppress(av.InvalidDataError):  # One bad packet need not end a show.
            yield from (frame for frame in packet.decode() if isinstance(frame, av.AudioFrame))


def _mono(frames: Iterator[av.AudioFrame]) -> Iterator[Sound]:
    for _, sound in _resampled(frames):
        yield sound


def _resampled(frames: Iterator[av.AudioFrame]) -> Iterator[tuple[float | None, Sound]]:
    """Each frame's time and sound. The format may change on the way, as it does at an advert."""
    shape = None
    for frame in frames:
        if shape != (shape := (frame.format.name, frame.layout.name, frame.rate)):
            resampler = av.AudioResampler("flt", "mono", RATE, frame_size=_BLOCK)
        at, frame.pts = frame.time, None
        for converted in resampler.resample(frame):
            yield at, np.asarray(converted.to_ndarray()[0], np.float32)


def _on_media_time(container: InputContainer) -> Iterator[Sound]:
    """The sound with its holes filled, so that counting samples gives the time that a player shows."""
    zero = (container.start_time or 0) / av.time_base
    written = 0
    for at, sound in _resampled(_frames(container)):
        hole_s = 0.0 if at is None else at - zero - written / RATE
        for _ in range(round(hole_s * 10) if 0.2 < hole_s < _LONGEST_HOLE_S else 0):
            written += RATE // 10
            yield np.zeros(RATE // 10, np.float32)
        written += len(sound)
        yield sound
