// The show's name, and the one line that says what most needs the producer now.

import { $, button, note, redraw, setText } from "../shared/dom.js";
import { showReplay } from "../shared/shell.js";
import { MODES, clock, count, joined, percent } from "../shared/words.js";
import { run } from "./commands.js";
import { faults } from "./health.js";
import { desk, select, watch } from "./store.js";

let alerted = { version: -1, checks: [] };

function alerts() {
  if (alerted.version !== desk.version) alerted = { version: desk.version, checks: [...desk.checks.values()].filter((check) => check.alert) };
  return alerted.checks.filter((check) => !reviewed.has(alertKey(check)));
}

/** An alert leaves this line once it has been looked at. It stays on its check. */
const reviewed = new Set();
const alertKey = (check) => joined(desk.state.show.id, check.id, check.alert);

function review(check) {
  reviewed.add(alertKey(check));
  select(check.id);
}

function progress({ show, health }) {
  if (show.mode !== "advance") return null;
  if (health.progress !== 1) return { text: `Checking in advance: ${percent(health.progress ?? 0)}. You can vet what has come in.` };
  const waiting = [...desk.checks.values()].filter((check) => check.status === "ready" && check.verdict !== "UNVERIFIED");
  return { tone: "good", text: `Checked in advance. ${count(waiting.length, "card")} left to vet. Approved cards follow the playhead.` };
}

/** `{ tone, text, action }`, where an action is a label and a function. */
function message(state) {
  const { countdown, health, held, automatic, show } = state;
  if (countdown) {
    const check = desk.checks.get(countdown.check);
    const seconds = Math.max(0, Math.ceil(countdown.until - health.now));
    return { tone: "urgent", text: `Automatic in ${seconds} s: ${check.verdict}. ${check.claim}`, action: ["Veto", () => run("veto")] };
  }
  const [alert] = alerts();
  if (alert) return { tone: "bad", text: `${alert.id} has aired and may be wrong. ${alert.alert}`, action: ["Review", () => review(alert)] };
  const [fault] = faults(health);
  const broken = fault && { tone: "bad", text: `${fault.detail} ${fault.remedy}`, action: ["Details", () => run("health")] };
  if (show.ended) return { text: "This show has ended. What you approve now goes to its archive only." };
  if (held) return { tone: "warn", text: "The queue is held until you resume it. Take still airs a card." };
  if (health.waiting) return { tone: "warn", text: health.waiting };
  if (health.paused) return { tone: "warn", text: "Listening is paused. Nothing is heard or checked." };
  if (broken) return broken;
  if (automatic) return { tone: "warn", text: "Automatic mode is on. Confident verdicts air unless you veto them." };
  return progress(state);
}

function drawMessage(state) {
  const { tone = "", text, action } = message(state) ?? {};
  // The words are set apart from the button, so that a countdown does not replace Veto in mid-click.
  redraw($("message"), [tone, Boolean(text), action?.[0], alerts()[0]?.id], () => text && note(tone, "", action && button(...action, "compact")));
  if (text) setText($("message").querySelector("span"), text);
  $("message").title = text ?? "";
}

watch((state) => {
  const { show, health } = state;
  showReplay(health.replay);
  document.body.classList.toggle("advance", show.mode === "advance");
  setText($("show-title"), show.title || "Untitled show");
  const running = show.mode === "live" ? joined(!health.replay && MODES.live, clock(health.now)) : MODES[show.mode];
  setText($("show-state"), show.ended ? "Ended" : running);
  setText($("description"), show.context.description || "Nothing airs until you take or approve it.");
  $("description").title = show.context.description;
  drawMessage(state);
});
