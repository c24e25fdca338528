"""Writes config/settings.toml from the settings' own descriptions: `python -m tools.default_settings`."""

import inspect
import textwrap

import tomlkit
from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from redpen_obs import paths
from redpen_obs.config import Settings, load

HEAD = f"""\
# Every setting of Red Pen, with its default. Copy the lines that you need into your own settings file
# (`redpen doctor` prints where it is) and remove the "#" before them. A key with no value has no default.

version = {load.FORMAT}
"""


def text():
    return HEAD + "".join(table(name, section) for name, section in Settings())


def table(name, section):
    lines = ["", *comment(inspect.getdoc(section)), f"[{name}]"]
    tables = [table(f"{name}.{key}", value) for key, value in section if isinstance(value, BaseModel)]
    for key, value in section:
        if not isinstance(value, BaseModel):
            description = type(section).model_fields[key].description or ""
            lines += ["", *comment(description), f"# {key} = {written(value)}".rstrip()]
    return "\n".join(lines) + "\n" + "".join(tables)


def comment(words):
    return textwrap.wrap(" ".join(words.split()), 110, initial_indent="## ", subsequent_indent="## ")


def written(value):
    if value is None:
        return ""
    plain = to_jsonable_python(value)
    if isinstance(plain, dict):
        inline = tomlkit.inline_table()
        inline.update(plain)
        return inline.as_string()
    return tomlkit.item(plain).as_string()


if __name__ == "__main__":
    paths.bundled("config", "settings.toml").write_text(text(), encoding="utf-8")
