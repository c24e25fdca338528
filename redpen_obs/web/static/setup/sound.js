// Choosing what to listen to, by watching which meter moves.

import { ApiError, get, request } from "../shared/api.js";
import { h, note, redraw } from "../shared/dom.js";
import { confirm } from "../shared/shell.js";
import { box, inTurn, lights, outcome, report } from "./parts.js";
import { adopt, repeat, setup } from "./store.js";

const METER_MS = 120;
const RETRY_MS = 3000;
const START_MS = 60_000;

/** An input may be a part of a name, as on the command line. */
function isChosen(device, devices) {
  const { inputs } = setup.now;
  const named = (input) => devices.find(({ name }) => name === input) ?? devices.find(({ name, label }) => `${name}\n${label}`.toLowerCase().includes(input.toLowerCase()));
  return inputs.length ? inputs.some((input) => input !== "none" && named(input) === device) : device.default;
}

function row(device, _, devices) {
  const hasTwin = devices.some((other) => other !== device && other.label === device.label);
  const kind = device.loopback ? "What this PC plays: guests, videos, games" : "A microphone or other input";
  return h(
    "label.row",
    h("input", { type: "checkbox", value: device.name }),
    h("span.grow", h("b", device.label, hasTwin && ` (${device.name})`), h("span.soft.small", kind, device.default && " · the default")),
    h("span.tag.warn", { hidden: true }, "cannot be opened"),
    h("progress.level", { value: 0, "aria-hidden": true }),
  );
}

async function listen(inputs) {
  const start = async (end_show) => adopt(await request("PUT", "/api/setup/inputs", { inputs, end_show }, START_MS));
  try {
    await start(false);
  } catch (error) {
    if (error.status !== 409) throw error;
    await confirm("Start a new show?", error.message, "End it and switch", () => start(true));
  }
}

function sources() {
  const list = h("div.rows", { role: "group", "aria-label": "Sound sources" }, h("p.soft", "Looking for devices…"));
  const result = outcome();
  let devices = [];
  let waiting = 0;

  function draw() {
    const none = note("warn", "This PC has no sound input. Plug one in, and it appears here.");
    redraw(list, devices.map(({ name }) => name), () => (devices.length ? devices.map(row) : none));
    devices.forEach((device, index) => {
      const [tick, , fault, meter] = list.children[index].children;
      if (!waiting) tick.checked = isChosen(device, devices);
      meter.value = device.level ?? 0;
      fault.hidden = device.level !== null;
    });
  }

  list.onchange = () => {
    const ticked = [...list.querySelectorAll(":checked")].map((input) => input.value);
    waiting += 1;
    inTurn(() => report(result, () => listen(ticked.length ? ticked : ["none"])).finally(() => (waiting -= 1)));
  };
  repeat(async () => {
    try {
      ({ devices } = await get("/api/setup/devices"));
      draw();
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      redraw(list, error.message, () => note("bad", error.message));
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }, METER_MS);
  return [list, result];
}

export default {
  name: "Sound",
  title: "Choose what Red Pen hears",
  lead: "Speak, or play a video, and tick each source whose meter moves. The sound never leaves this PC.",
  summary({ inputs, lights: { audio } }) {
    if (inputs[0] === "none") return ["Not chosen"];
    return audio?.state === "fault" ? ["Needs a look"] : ["Listening", true];
  },
  build: () => [
    box(null, sources(), h("p.soft.small", "For a talk with guests, tick your microphone and the speakers or headphones that they come out of.")),
    lights("audio", "hearing"),
  ],
};
