"""`redpen stage hear`."""

import time
from pathlib import Path

import click

from redpen_obs.cli.common import print_json, with_settings
from redpen_obs.config import Settings
from redpen_obs.config.show import read_show
from redpen_obs.records import Context, Sentence


@click.command("hear")
@click.argument("file")
@click.option(
    "--show", type=click.Path(path_type=Path), metavar="FILE", help="Names and terms to listen for."
)
@with_settings
def command(file: str, show: Path | None, settings: Settings) -> None:
    """Transcribe a recording by the live speech path, unpaced.

    Prints a JSON line {start, end, speaker, text} for each sentence.
    """
    from redpen_obs.listen import Listener

    def write(sentence: Sentence) -> None:
        try:
            print_json({key: getattr(sentence, key) for key in ("start", "end", "speaker", "text")})
        except BrokenPipeError:
            listener.stop()

    context = read_show(show) if show else Context()
    listener = Listener(
        [file], settings.listen, context, on_sentence=write, origin=time.monotonic(), paced=False
    )
    listener.start()
    try:
        while not listener.finished.wait(0.5):  # On Windows, Ctrl-C does not end a longer wait.
            pass
    finally:
        listener.stop()
    if listener.error:
        raise listener.error
