// Keeps the page in step with the latest frame and look.

import { bugs, lowerThird, scoreboard } from "./parts.js";
import { fit } from "./typeset.js";

const LEAVE_MS = 320;
const root = document.documentElement;
const drawn = new Map();
let look = null;
let frame = {};
let ready = false;

/** Text is measured to fit it, so nothing is drawn before the fonts are in. */
export async function loadFonts() {
  await Promise.allSettled([...document.fonts].map((font) => font.load()));
  ready = true;
  redraw();
}

export function dress(next) {
  if (JSON.stringify(next) === JSON.stringify(look)) return;
  const custom = document.getElementById("custom");
  custom.onload = redraw;
  if (!next.css) custom.removeAttribute("href");
  else if (next.css !== look?.css) custom.href = `/overlay/custom.css?${next.css}`;
  if (next.logo) new Image().src = `/overlay/logo.png?${next.logo}`;
  // A rule, not an inline style, so that the user's own sheet can override a colour.
  const defaults = [...document.styleSheets[0].cssRules].find((rule) => rule.selectorText === ":root");
  for (const [name, color] of Object.entries(next.colors)) defaults.style.setProperty(`--${name}`, color);
  look = next;
  redraw();
}

export function show(next) {
  frame = next;
  draw(Boolean(frame.cut));
}

/** Chooses the form and scale as `graphics/layout.py` does, and draws everything afresh. */
function redraw() {
  if (!look) return;
  const [width, height] = [innerWidth, innerHeight];
  const [edge, side = "centre"] = look.position.split("-");
  const narrow = width <= height * 1.2;
  const wide = !narrow && side === "centre";
  const scale = wide ? Math.min(width / 1920, height / 1080) : Math.min(width / 1080, height / 1350);
  Object.assign(root.dataset, { theme: look.theme, form: wide ? "wide" : "stacked", narrow, edge, side });
  root.style.setProperty("--scale", scale);
  root.style.setProperty("--width", `${(width * 0.89) / scale}px`);
  root.style.setProperty("--height", `${(height * (height > width ? 0.68 : 0.89)) / scale}px`);
  drawn.clear();
  draw(true);
}

function draw(cut) {
  if (!look || !ready) return;
  const { card, replay, checking, scoreboard: scores } = frame;
  replace("cards", card, cut, () => lowerThird(card, look));
  replace("bugs", (replay || checking) && [replay, checking], cut, () => bugs(frame, look));
  replace("scores", scores?.length && scores, cut, () => scoreboard(scores, look));
}

/** Swaps what one slot shows, if `content` is not what it shows already. */
function replace(id, content, cut, build) {
  const slot = document.getElementById(id);
  const key = JSON.stringify(content || null);
  if (cut) slot.querySelectorAll(".leaving").forEach((old) => old.remove());
  if (drawn.get(id) === key) return;
  drawn.set(id, key);
  const old = slot.firstElementChild;
  if (content || cut) {
    // An old card never lingers behind a new one, where its verdict could be read against the new claim.
    slot.replaceChildren(...(content ? [build()] : []));
  } else if (old) {
    old.classList.remove("entering");
    old.classList.add("leaving");
    setTimeout(() => old.remove(), LEAVE_MS);
  }
  if (!content) return;
  fit(slot, look.forms[root.dataset.form], look.spareLines);
  const updated = old && id !== "cards" && !old.classList.contains("leaving");
  if (!cut && !updated) slot.firstElementChild.classList.add("entering");
}

addEventListener("resize", redraw);
