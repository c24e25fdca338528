"""Tells files, streams and devices apart, and opens each as a feed."""

import mimetypes
import os
import re
from collections.abc import Mapping, Sequence

from redpen_obs import paths
from redpen_obs.errors import RedPenError
from redpen_obs.listen import devices
from redpen_obs.listen.channel import Feed
from redpen_obs.listen.media import MediaFile, SrtStream, Stream

MOST_DEVICES = 8
_PATH = re.compile(r"[./~\\]|[A-Za-z]:[/\\]|.*\.(mkv|flv|m4a|flac|ogg|opus|webm|ts)$", re.IGNORECASE)


def feeds(inputs: Sequence[str], headers: Mapping[str, str], *, paced: bool) -> list[Feed]:
    """One file or stream, or any number of devices. No inputs means the default devices."""
    media = [name for name in inputs if "://" in name or not paced or _is_file(name)]
    if media and len(inputs) > 1:
        raise RedPenError("Only sound devices can be heard together.", "Give one file or one address.")
    if media and "://" in media[0]:
        return [(SrtStream if media[0].startswith("srt:") else Stream)(media[0], headers)]
    if media:
        return [MediaFile(paths.typed(media[0]))]
    if len(inputs) > MOST_DEVICES:
        raise RedPenError(f"{len(inputs)} sound devices are too many.", f"Give {MOST_DEVICES} at most.")
    return [devices.Device(source) for source in devices.choose(inputs)]


def _is_file(name: str) -> bool:
    """A missing file counts, so that it is reported as one."""
    kind = mimetypes.guess_type(name)[0] or ""
    return os.path.isfile(name) or bool(_PATH.match(name)) or kind.startswith(("audio/", "video/"))  # noqa: PTH113
