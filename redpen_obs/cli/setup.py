"""`redpen setup`"""

import os
import sys
import webbrowser
from contextlib import closing
from dataclasses import dataclass, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

import click

from redpen_obs.cli import serving
from redpen_obs.cli.common import with_source
from redpen_obs.config import Settings
from redpen_obs.config.load import SettingsSource
from redpen_obs.errors import RedPenError
from redpen_obs.setup import markers

if TYPE_CHECKING:
    from redpen_obs.setup.running import Running

SECRETS = {
    "obs": "obs.password",
    "tavily": "evidence.tavily_key",
    "ollama_search": "evidence.ollama_search_key",
    "brave": "evidence.brave_key",
    "serpapi": "evidence.serpapi_key",
    "factcheck": "evidence.factcheck_key",
    "openalex": "evidence.openalex_key",
}


@dataclass(frozen=True)
class Wishes:
    """The flags for scripts. With none of them, the page opens."""

    obs_address: str | None
    obs_password: bool
    scenes: tuple[str, ...]
    remove_overlay: bool
    inputs: tuple[str, ...]
    model: str | None
    pull: bool
    keys: tuple[str, ...]
    contact: str | None
    lan: bool | None
    fetch_models: bool

    def __bool__(self) -> bool:
        given = any(getattr(self, field.name) for field in fields(self))
        return given or self.lan is not None or self.contact is not None


@click.command("setup")
@click.option("--obs-address", metavar="HOST[:PORT]", help="Where OBS is, if Red Pen does not find it.")
@click.option("--obs-password", is_flag=True, help="Save REDPEN_OBS__PASSWORD, or ask for the password.")
@click.option("--scene", "scenes", multiple=True, metavar="NAME", help="A scene for the overlay. Repeatable.")
@click.option("--remove-overlay", is_flag=True, help="Take the overlay out of OBS, and keep it out.")
@click.option("--input", "inputs", multiple=True, metavar="DEVICE", help="`obs`, or a device. Repeatable.")
@click.option("--model", metavar="NAME", help="The chat model. `recommended` takes the Gemma that fits.")
@click.option("--pull", is_flag=True, help="Have Ollama download the chat model.")
@click.option(
    "--key",
    "keys",
    multiple=True,
    type=click.Choice([name for name in SECRETS if name != "obs"]),
    help="Save this key from REDPEN_EVIDENCE__<NAME>_KEY, or ask for it. Repeatable.",
)
@click.option("--contact", metavar="EMAIL", help="Your address for Wikipedia, which raises its limit.")
@click.option("--lan/--no-lan", default=None, help="Let in devices on your network, and print their link.")
@click.option("--fetch-models", is_flag=True, help="Fetch Whisper and the built-in models now.")
@serving.port_option
@serving.no_obs_option
@serving.no_browser_option
@with_source
def command(source: SettingsSource, port: int | None, no_obs: bool, no_browser: bool, **flags: Any) -> None:
    """Set Red Pen up, on a guided page in your browser.

    With any flag from --obs-address to --fetch-models, it saves those choices without a browser and exits.
    It then saves --port, --engine, --library, --offline and --whisper too.
    """
    from redpen_obs.setup.running import Running
    from redpen_obs.web import access

    overlay_url = markers.running_overlay()
    daemon = Running(overlay_url, access.load_token()) if overlay_url else None
    source = serving.serving_flags(source, port, no_obs)
    if wishes := Wishes(**flags):
        _script(source, wishes, daemon)
    elif daemon:
        daemon.call("GET", "")
        link = access.link("127.0.0.1", daemon.port, access.load_token(), "/setup")
        click.echo(f"Panel:   {link}")
        if not no_browser:
            webbrowser.open(link)
    else:
        inputs = [] if source.load().listen.inputs else ["none"]  # Nothing is heard until it has been chosen.
        serving.run_daemon(source, inputs, None, browser=not no_browser, page="/setup")


def _script(source: SettingsSource, wishes: Wishes, daemon: "Running | None") -> None:
    if wishes.scenes and wishes.remove_overlay:
        raise RedPenError("--scene and --remove-overlay contradict each other.", "Give one of them.")
    source.save({**_kept_flags(source), **_changes(wishes)})
    click.echo(f"Saved {source.path}")
    settings = source.load()
    try:
        if wishes.scenes or wishes.remove_overlay:
            _overlay(source, wishes.scenes, daemon)
        if wishes.model or wishes.pull:
            source.save({"engine.model": _model(settings, wishes)})
    finally:
        if daemon:
            daemon.call("POST", "/reload")
    if wishes.fetch_models:
        _fetch_models(settings)
    if wishes.lan:
        _print_lan_link(daemon.port if daemon else settings.server.port)
    if daemon and (wishes.inputs or wishes.lan is not None):
        click.echo("A new input applies from the next show, and --lan from the next start.", err=True)
    markers.mark_set_up()


def _overlay(source: SettingsSource, names: tuple[str, ...], daemon: "Running | None") -> None:
    """With no scenes named, it is removed."""
    from redpen_obs.setup import scenes

    settings = source.load()
    url = markers.running_overlay() or serving.overlay_address(settings, settings.server.port)
    if names:
        scenes.place(settings.obs, url, names)
        source.save({"obs.add_source": True, "obs.scenes": list(names)})
        click.echo(f"The overlay is on top of: {', '.join(names)}")
        return
    if daemon:  # Or it would put the overlay back.
        daemon.call("POST", "/reload")
    scenes.remove(settings.obs, url)
    click.echo("The overlay is out of OBS.")


def _kept_flags(source: SettingsSource) -> dict[str, Any]:
    kept = {key: value for key, value in source.flags.items() if key != "obs.enabled"}
    if (whisper := kept.get("listen.whisper")) and Path(whisper).is_dir():
        kept["listen.whisper"] = str(Path(whisper).absolute())
    return kept


def _changes(wishes: Wishes) -> dict[str, Any]:
    changes: dict[str, Any] = {"evidence.contact": wishes.contact, "server.lan": wishes.lan}
    changes = {key: value for key, value in changes.items() if value is not None}
    if wishes.obs_address:
        changes["obs.host"], changes["obs.port"] = _host_and_port(wishes.obs_address)
    if wishes.remove_overlay:
        changes |= {"obs.add_source": False, "obs.scenes": None}
    if wishes.inputs:
        changes["listen.inputs"] = _inputs(wishes.inputs)
    for name in (*(["obs"] if wishes.obs_password else []), *wishes.keys):
        changes[SECRETS[name]] = _secret(SECRETS[name])
    return changes


def _host_and_port(address: str) -> tuple[str, int | None]:
    try:
        parts = urlsplit(address.strip() if "//" in address else f"//{address.strip()}")
        if parts.hostname:
            return parts.hostname, parts.port
    except ValueError:
        pass
    raise RedPenError("--obs-address is not an address.", "Give one such as 192.168.1.20:4455.")


def _inputs(names: tuple[str, ...]) -> list[str]:
    """Refuses a device or file that is not there."""
    from redpen_obs.listen import inputs, show_input

    source = show_input.resolve(names)
    if source.audio is not None:
        inputs.feeds(source.audio, source.headers, paced=True)
    return list(source.inputs)


def _secret(key: str) -> str:
    """Never a flag's value, which other programs and the shell's history could read."""
    variable = f"REDPEN_{key.upper().replace('.', '__')}"
    value = os.environ.get(variable, "").strip()
    if not value and sys.stdin.isatty():
        value = click.prompt(key, hide_input=True, err=True).strip()
    if not value:
        raise RedPenError(f"There is no value for {key}.", f"Put it in the environment variable {variable}.")
    return value


def _model(settings: Settings, wishes: Wishes) -> str:
    from rich.console import Console
    from rich.progress import Progress

    from redpen_obs.models import ollama_admin
    from redpen_obs.setup import gemma

    model = wishes.model or settings.engine.model
    if model == "recommended":
        recommended, why = gemma.advice(settings.engine)
        if not recommended:
            raise RedPenError(why, f"Name one of {', '.join(ollama_admin.SIZES)}, or leave --model out.")
        model = recommended
    if wishes.pull:
        with Progress(console=Console(stderr=True), transient=True) as bar:
            task = bar.add_task("Downloading", total=1)
            ollama_admin.pull(settings.engine, model, lambda _, share: bar.update(task, completed=share))
    click.echo(f"The chat model is {model}.")
    return model


def _fetch_models(settings: Settings) -> None:
    from redpen_obs.checking.engines import Engines
    from redpen_obs.evidence.ranking import Ranker
    from redpen_obs.listen import gpu, model_choice
    from redpen_obs.models import speaker, whisper

    listen = settings.listen
    names = [listen.whisper]
    device = gpu.choose(whisper.prepare(listen.whisper))[0] if listen.processor == "auto" else "cpu"
    if model_choice.may_use_larger(listen, device):
        names.append(model_choice.LARGER)
    for folder in map(whisper.prepare, names):
        if device == "cpu":
            whisper.graphs(folder)
    if listen.voices:
        speaker.shared(listen.voice_model)
    Ranker(threads=1).load()
    with closing(Engines(settings.engine.model_copy(update={"name": "builtin"}))) as engines:
        engines.load()
    click.echo("Whisper and the built-in models are ready, and need no internet from now on.")


def _print_lan_link(port: int) -> None:
    import segno

    from redpen_obs.web import access

    links = [access.link(address, port, access.load_token()) for address in access.lan_addresses()]
    click.echo("\n".join(f"On your network: {link}" for link in links))
    if sys.stdout.isatty():
        segno.make_qr(links[0]).terminal(compact=True)
    click.echo("Anyone with this link can air cards, and the traffic is not encrypted.", err=True)
