// The desk. Each imported module draws its own part whenever the store changes.

import { follow } from "../shared/api.js";
import { $ } from "../shared/dom.js";
import { signed } from "../shared/preferences.js";
import { attempt, mountShell, showLost } from "../shared/shell.js";
import "./air.js";
import "./keys.js";
import "./preview.js";
import "./status.js";
import "./tally.js";
import { point } from "./list.js";
import { desk, receive, refresh } from "./store.js";
import { openCheck } from "./transcript.js";

function onMessage(message) {
  showLost(false);
  receive(message);
}

function onLost() {
  desk.connected = false;
  showLost(true);
  refresh();
}

/** The box keeps the focus, or the letters of a second claim would be commands. A refused claim comes back. */
async function checkTyped() {
  const box = $("typed-claim");
  const text = box.value;
  box.value = "";
  point(false);
  await openCheck("/api/checks", signed({ text, speaker: desk.state.health.speaker })).catch((error) => {
    box.value ||= text;
    throw error;
  });
}

$("typed").onsubmit = (event) => {
  event.preventDefault();
  attempt(checkTyped);
};
$("typed-claim").onfocus = ({ target }) => (target.placeholder = "Enter checks it, Esc leaves the box");
$("typed-claim").onblur = ({ target }) => (target.placeholder = target.getAttribute("aria-label"));
$("list").focus({ preventScroll: true });
mountShell();
follow("/api/socket", onMessage, onLost);
