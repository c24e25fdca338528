// The show's name, and the one line that says what most needs the producer now.

import { $, button, note, redraw, setText } from "../shared/dom.js";
import { showReplay } from "../shared/shell.js";
import { MODES, clock, count, joined, percent } from "../shared/words.js";
import { run } from "./commands.js";
import { faults } from "./health.js";
import { desk, isStale, select, watch } from "./store.js";

/** Alerts and prepared cards leave this line once they have been looked at. They stay on their checks. */
const seen = new Set();
const newsOf = (check) => joined(desk.state.show.id, check.id, check.alert);
const isOffered = (check) => check.origin === "prepared" && !check.unspoken && check.status === "ready";
let notable = { version: -1, checks: [] };

function unseen() {
  if (notable.version !== desk.version) {
    notable = {
      version: desk.version,
      checks: [...desk.checks.values()].filter((check) => check.alert || isOffered(check)),
    };
  }
  return notable.checks.filter((check) => !seen.has(newsOf(check)));
}

function lookAt(label, check) {
  const look = () => {
    seen.add(newsOf(check));
    select(check.id);
  };
  return { about: check.id, action: [label, look] };
}

function progress({ show, health }) {
  if (show.mode !== "advance" || health.replay) return null;
  if (health.progress !== 1)
    return { text: `Checking in advance: ${percent(health.progress ?? 0)}. You can vet what has come in.` };
  const waiting = [...desk.checks.values()].filter(
    (check) => check.status === "ready" && check.verdict !== "UNVERIFIED",
  );
  return {
    tone: "good",
    text: `Checked in advance. ${count(waiting.length, "card")} left to vet. Approved cards follow the playhead.`,
  };
}

/** `{ tone, text, action, about }`: an action is a label and a function, and `about` the check it acts on. */
function message(state) {
  const { countdown, health, held, automatic, show } = state;
  if (countdown) {
    const check = desk.checks.get(countdown.check);
    const seconds = Math.max(0, Math.ceil(countdown.until - health.now));
    return {
      tone: "urgent",
      text: `Automatic in ${seconds} s: ${check.verdict}. ${check.claim}`,
      action: ["Veto", () => run("veto")],
    };
  }
  const alert = unseen().find((check) => check.alert);
  if (alert)
    return {
      tone: "bad",
      text: `${alert.id} has aired and may be wrong. ${alert.alert}`,
      ...lookAt("Review", alert),
    };
  if (show.ended) return { text: "This show has ended. What you approve now goes to its archive only." };
  const offer = show.mode === "live" && unseen().findLast((check) => !isStale(check));
  if (offer)
    return {
      tone: "good",
      text: `A prepared claim was just said: ${offer.claim}`,
      ...lookAt("Select", offer),
    };
  if (health.waiting) return { tone: "warn", text: health.waiting };
  const [fault] = faults(health);
  if (fault)
    return { tone: "bad", text: `${fault.detail} ${fault.remedy}`, action: ["Details", () => run("health")] };
  if (held) return { tone: "warn", text: "The queue is held until you resume it. Take still airs a card." };
  if (health.paused) return { tone: "warn", text: "Listening is paused. Nothing is heard or checked." };
  if (automatic)
    return { tone: "warn", text: "Automatic mode is on. Confident verdicts air unless you veto them." };
  return progress(state);
}

function drawMessage(state) {
  const { tone = "", text, action, about } = message(state) ?? {};
  // The words are set apart from the button, so that a countdown does not replace Veto in mid-click.
  redraw(
    $("message"),
    [tone, Boolean(text), action?.[0], about],
    () => text && note(tone, "", action && button(...action, "compact")),
  );
  if (text) setText($("message").querySelector("span"), text);
  $("message").title = text ?? "";
}

watch((state) => {
  const { show, health } = state;
  showReplay(health.replay);
  document.body.classList.toggle("advance", show.mode === "advance");
  setText($("show-title"), show.title || "Untitled show");
  const done = health.progress < 1 && percent(health.progress);
  const running =
    show.mode === "live"
      ? joined(!health.replay && MODES.live, clock(health.now))
      : joined(MODES[show.mode], done);
  setText($("show-state"), show.ended ? "Ended" : running);
  const playsItself = health.replay && !health.rehearsal;
  const rule = playsItself ? "The cards air as they did then." : "Nothing airs until you take or approve it.";
  setText($("description"), show.context.description || rule);
  $("description").title = show.context.description;
  drawMessage(state);
});
