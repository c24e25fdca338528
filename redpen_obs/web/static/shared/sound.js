// Plays sound for the producer alone: on the output they chose, and not into the broadcast unawares.

import { ApiError, getFile } from "./api.js";
import { button, field, fill, h, note, option } from "./dom.js";
import { prefer, preference } from "./preferences.js";
import { attempt, dialog } from "./shell.js";

const clip = new Audio();
let accepted = null;

/** A choice of output, which takes effect at once. */
export function outputField() {
  const select = h("select", { onchange: () => prefer("output", select.value) });
  const reveal = button("List my outputs", () => attempt(permit), "compact");

  async function list() {
    const devices = (await navigator.mediaDevices?.enumerateDevices()) ?? [];
    const outputs = devices.filter(
      ({ kind, label, deviceId }) => kind === "audiooutput" && label && deviceId !== "default",
    );
    fill(
      select,
      option("", "This device's default output"),
      outputs.map(({ deviceId, label }) => option(deviceId, label)),
    );
    select.value = outputs.some(({ deviceId }) => deviceId === preference("output"))
      ? preference("output")
      : "";
    offer.hidden = outputs.length > 0 || !navigator.mediaDevices || !clip.setSinkId;
  }

  async function permit() {
    const stream = await navigator.mediaDevices.getUserMedia({ audio: true }).catch(() => null);
    await list();
    for (const track of stream?.getTracks() ?? []) track.stop();
    if (!stream)
      fill(
        offer,
        note(
          "warn",
          "This browser would not list its outputs. Open the panel in Chrome or Edge, or on a phone.",
        ),
      );
  }

  const offer = h(
    "div.cluster",
    { hidden: true },
    reveal,
    h(
      "span.soft.small.grow",
      "A browser names them only once it may use the microphone. Nothing is recorded.",
    ),
  );
  list();
  return h("div.field", field("Play clips on", select), offer);
}

async function agreed(risk) {
  if (!risk || accepted === risk + preference("output")) return true;
  const body = [
    note("warn", risk),
    h("p", "Choose an output that OBS does not capture, or listen on another device."),
    outputField(),
  ];
  const run = () => (accepted = risk + preference("output"));
  return Boolean(
    await dialog("Viewers may hear this", body, [{ label: "Play anyway", run, classes: "danger" }]),
  );
}

/** Readies `audio` for playing, and resolves to whether it may. `risk` is the health's `monitoring_risk`. */
export async function route(audio, risk) {
  if (!(await agreed(risk))) return false;
  // Falling back to the default output could put the sound on air.
  const gone = () =>
    Promise.reject(
      new ApiError("The output that you chose is not there. Choose another under ? at the desk."),
    );
  if ((audio.sinkId ?? "") !== preference("output")) await audio.setSinkId(preference("output")).catch(gone);
  return true;
}

export const play = (audio) =>
  audio.play().catch(() => Promise.reject(new ApiError("This browser cannot play that sound.")));

/** Plays the words of a check, or stops them if they are playing. */
export async function hear(showId, checkId, risk) {
  const path = `/api/shows/${showId}/checks/${checkId}/audio`;
  const stopping = !clip.paused && clip.dataset.path === path;
  clip.pause();
  if (stopping) return;
  const file = await getFile(path);
  if (!(await route(clip, risk))) return;
  URL.revokeObjectURL(clip.src);
  clip.src = URL.createObjectURL(file);
  clip.dataset.path = path;
  await play(clip);
}
