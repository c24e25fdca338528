// The keyboard. A key that is being typed into a field, or that works a focused control, is left alone.

import { $ } from "../shared/dom.js";
import { attempt } from "../shared/shell.js";
import { COMMANDS, run } from "./commands.js";
import { point } from "./list.js";
import { desk, live } from "./store.js";
import { setSpeaker } from "./transcript.js";

const NAMES = { " ": "Space", Escape: "Esc", ArrowUp: "↑", ArrowDown: "↓", ArrowLeft: "←", ArrowRight: "→" };
const BY_KEY = new Map(
  Object.entries(COMMANDS).flatMap(([name, { keys = [] }]) => keys.map((key) => [key, name])),
);

const home = () => $("list").focus({ preventScroll: true });

function nameOf({ key, code, shiftKey }) {
  // On a Korean or Cyrillic layout, the place of a key stands in for its letter.
  const letter = /^[a-z]$/i.test(key) ? key : /^[\p{L}]$|^Process$/u.test(key) && /^Key(.)$/.exec(code)?.[1];
  const name = letter ? letter.toUpperCase() : (NAMES[key] ?? key);
  return shiftKey && (letter || key in NAMES) ? `Shift+${name}` : name;
}

function belongsToFocus(key, target) {
  if (target.matches("input, select, textarea")) return true;
  if (target.matches("video")) return ["Space", "←", "→", "↑", "↓"].includes(key);
  if (target.matches("#detail, #tally-body") && ["↑", "↓", "Home"].includes(key)) return true;
  return target.matches("button, a, summary") && ["Space", "Enter"].includes(key);
}

function chooseSpeaker(digit) {
  const { show, health } = desk.state;
  const person = show.context.people[digit - 1];
  if (live() && !health.replay && (person || !digit)) attempt(() => setSpeaker(person?.name ?? null));
}

addEventListener("keydown", (event) => {
  if (
    event.ctrlKey ||
    event.metaKey ||
    event.altKey ||
    event.isComposing ||
    event.defaultPrevented ||
    !event.key
  )
    return;
  const key = nameOf(event);
  const name = BY_KEY.get(key);
  if (key !== "Shift+Esc") {
    if (document.querySelector("dialog[open]")) return;
    if (key === "Esc" && event.target.matches("input, select, #lines *")) return home();
    if (belongsToFocus(key, event.target)) return;
  }
  if (/^\d$/.test(key) && desk.state) chooseSpeaker(Number(key));
  if (!name) return;
  event.preventDefault();
  if (event.repeat && !COMMANDS[name].repeats) return;
  if (["↑", "↓", "←", "→", "Home"].includes(key)) home();
  run(name);
  point(false);
});

// A clicked button would keep the focus, and Space would then press it again instead of taking the card.
addEventListener(
  "click",
  ({ detail, target }) => detail && target.closest("button, summary") && !target.closest("dialog") && home(),
  true,
);
