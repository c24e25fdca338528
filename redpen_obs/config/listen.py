"""Settings for capture and speech recognition."""

from typing import Literal

from pydantic import Field, field_validator

from redpen_obs.config.section import Section

LANGUAGES = frozenset(
    """af am ar as az ba be bg bn bo br bs ca cs cy da de el en es et eu fa fi fo fr gl gu ha haw he hi hr ht
    hu hy id is it ja jw ka kk km kn ko la lb ln lo lt lv mg mi mk ml mn mr ms mt my ne nl nn no oc pa pl ps
    pt ro ru sa sd si sk sl sn so sq sr su sv sw ta te tg th tk tl tr tt uk ur uz vi yi yo yue zh""".split()  # noqa: SIM905
)


class ListenSettings(Section):
    """What Red Pen listens to, and how it hears."""

    inputs: tuple[str, ...] = ()
    """Either "obs" for OBS's mix, devices, a file, a URL, or "none". Empty takes the default devices."""
    track: int = Field(default=1, ge=1, le=6)
    """The audio track that viewers hear, in OBS and in a recording that has several."""
    follows: dict[str, str] = Field(default={})
    """The OBS input that a device follows, if not the one that captures it, as in {"Yeti" = "Mixer"}."""
    only_when_live: bool = False
    """Listen to OBS's mix and to sound devices only while OBS streams or records."""
    voices: bool = True
    """Tell voices apart, so that the producer can name each one once."""
    voice_model: str = "resemblyzer"
    """Resemble AI's voice encoder, or a file, folder or Hugging Face name that has its pretrained.pt."""
    language: str = "en"
    """The code of the language spoken, such as "en" or "ko", or "auto" to detect it once and keep it."""
    whisper: str = "base"
    """A Whisper size, the name of a model on Hugging Face, or a folder."""
    larger_whisper: bool = True
    """Use Whisper small instead of base in a live show, while this machine is quick enough for it."""
    processor: Literal["auto", "cpu"] = "auto"
    """With "auto", Whisper runs on an NVIDIA card if a trial there succeeds."""
    threads: int = Field(default=2, ge=1, le=64)
    """CPU threads for Whisper. Half of them follow the speech, and half hear its numbers a second time."""
    max_lag_s: float = Field(default=20, ge=2, le=120)
    """When hearing falls this many seconds behind, it skips to live."""

    @field_validator("language")
    @classmethod
    def _known_language(cls, language: str) -> str:
        code = language.strip().lower().replace("_", "-").partition("-")[0]
        if code != "auto" and code not in LANGUAGES:
            raise ValueError(
                'it should be "auto" or a language code that Whisper knows, such as "en" or "ko"'
            )
        return code
