// The sheet of keys, with this browser's preferences under it.

import { field, h } from "../shared/dom.js";
import { prefer, preference } from "../shared/preferences.js";
import { dialog } from "../shared/shell.js";
import { outputField } from "../shared/sound.js";

const SPEAKERS = { keys: ["1–9", "0"], about: "Who is speaking; 0 unsets" };

export function showHelp(commands) {
  const entry = ({ keys, about }) =>
    h(
      "div",
      h(
        "dt",
        keys.map((key) => h("kbd", key)),
      ),
      h("dd", about),
    );
  const name = h("input", {
    value: preference("name"),
    maxLength: 100,
    oninput: () => prefer("name", name.value.trim()),
  });
  return dialog("Keys and preferences", [
    h("dl.sheet", { tabIndex: -1 }, [...commands.filter(({ keys }) => keys), SPEAKERS].map(entry)),
    h("p.soft.small", "Shift+Esc works everywhere, even while you type."),
    field("Your name", name, "Optional. The as-run log records it with each of your decisions."),
    outputField(),
  ]);
}
