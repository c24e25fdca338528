"""Finds cards in a video's frames."""

from itertools import groupby

import av
import numpy as np

from redpen_obs import graphics
from tests.archive.staging import SETTINGS


def sightings(path, cards, *, tolerance=12):
    """Each run of frames that shows one of the cards, as (check, start, end).

    A frame shows the card whose solid pixels it is nearest to, if it is within `tolerance` levels of them.
    """
    with av.open(str(path)) as video:
        stream = video.streams.video[0]
        drawn = {
            c.check: np.asarray(graphics.render(c, SETTINGS.graphics, (stream.width, stream.height)))
            for c in cards
        }
        solid = {
            check: (picture[..., 3] == 255, picture[..., :3].astype(int)) for check, picture in drawn.items()
        }
        seen, frame_s = [], 1 / float(stream.guessed_rate)
        for frame in video.decode(stream):
            pixels = _over_white(frame)
            misses = {check: np.abs(pixels[mask] - rgb[mask]).mean() for check, (mask, rgb) in solid.items()}
            nearest = min(misses, key=misses.get)
            seen.append((nearest if misses[nearest] < tolerance else None, frame.time))
    runs = ((check, [time for _, time in run]) for check, run in groupby(seen, lambda pair: pair[0]))
    return [(check, times[0], times[-1] + frame_s) for check, times in runs if check]


def _over_white(frame):
    if not any(component.is_alpha for component in frame.format.components):
        return frame.to_ndarray(format="rgb24")
    pixels = frame.to_ndarray(format="rgba").astype(int)
    return 255 - (255 - pixels[..., :3]) * pixels[..., 3:] // 255
