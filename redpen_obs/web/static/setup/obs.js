// Connecting to OBS, the scenes that get the overlay, and the test card.

import { get, post, request } from "../shared/api.js";
import { button, fill, h, note } from "../shared/dom.js";
import { confirm } from "../shared/shell.js";
import { action, box, following, lights, more, outcome, report, secret, setting, steps, toggle } from "./parts.js";
import { setup, watch } from "./store.js";

const ROUTE = "/api/setup/scenes";

function howToConnect([waiting, port]) {
  if (!waiting) return null;
  return [
    steps(
      "Start OBS Studio, version 28 or later.",
      ["In its menu, open ", h("b", "Tools > WebSocket Server Settings"), "."],
      ["Tick ", h("b", "Enable WebSocket server"), " and press ", h("b", "OK"), ". This page notices by itself."],
    ),
    h(
      "p.soft",
      port
        ? `Red Pen found OBS's settings on this PC (port ${port}), and reads the password from them.`
        : "Red Pen has not found OBS's settings on this PC. For a portable OBS, or one on another PC, enter what “Show Connect Info” shows there.",
    ),
  ];
}

function connection() {
  return box(
    "Connection",
    lights("obs"),
    following((now) => [now.settings["obs.enabled"] && !now.obs.connected, now.obs.found_port], howToConnect),
    more(
      "Enter the address and password yourself",
      h("div.pair", setting("obs.host", "Server IP"), setting("obs.port", "Server port", "Leave it empty to use OBS's own.")),
      secret("obs.password", "OBS password"),
      h("p.soft.small", "An OBS on another PC must reach this one: let other devices in, under Finish."),
      toggle("obs.enabled", "Connect to OBS"),
    ),
  );
}

function scenes() {
  const list = h("div.scenes", { role: "group", "aria-label": "Scenes" });
  const result = outcome();
  const ticked = () => [...list.querySelectorAll(":checked")].map((input) => input.value);

  function draw({ scenes: names, program, placed }) {
    const entry = (name) =>
      h("label.row", h("input", { type: "checkbox", value: name, checked: placed.includes(name) }), h("span.grow", { dir: "auto" }, name), name === program && h("span.tag", "live scene"));
    fill(list, names.map(entry));
  }

  async function place() {
    if (!ticked().length) return note("warn", "Tick at least one scene.");
    const found = await request("PUT", ROUTE, { scenes: ticked() });
    draw(found);
    return note("good", `The overlay is on top of: ${found.placed.join(", ")}.`);
  }

  async function remove() {
    draw(await request("DELETE", ROUTE));
    return note("good", "The overlay is out of OBS, and stays out until you add it here.");
  }

  const tickAll = () => list.querySelectorAll("input").forEach((input) => (input.checked = true));
  const element = box(
    "Scenes",
    h("p.soft", "Cards appear only in the scenes that you tick. Between cards the overlay is invisible."),
    list,
    h("div.cluster", action("Put it on top of these", result, place, "primary"), button("Tick all", tickAll), action("Remove it from OBS", result, remove)),
    result,
  );
  watch(({ obs }) => {
    if (!obs.connected || list.childElementCount || list.dataset.asking) return;
    list.dataset.asking = "yes";
    report(result, async () => draw(await get(ROUTE))).then(() => delete list.dataset.asking);
  });
  watch(({ obs }) => (element.hidden = !obs.connected && !list.childElementCount));
  return element;
}

/** The button, and the place for what came of it. */
export function testCard() {
  const result = outcome();

  async function show() {
    const { visible } = await post("/api/setup/test-card");
    if (visible) return note("good", "Look at OBS: the test card shows for a few seconds.");
    if (visible === false) return note("warn", `OBS cannot show it. ${setup.now.lights.obs.detail} ${setup.now.lights.obs.remedy}`);
    return note("warn", `OBS is not connected, so it shows only where ${setup.now.overlay_url} is open.`);
  }

  const ask = () => confirm("OBS is streaming or recording", "Your viewers will see the test card.", "Show it", show);
  return [action("Show a test card", result, () => (setup.now.obs.live ? ask() : show())), result];
}

export default {
  name: "OBS",
  title: "Connect OBS",
  lead: "Red Pen adds one source to OBS, “Red Pen overlay”, and touches nothing else.",
  summary: ({ obs, lights: found }) => (found.obs.state === "ok" ? ["Connected", true] : [obs.connected ? "Needs a look" : "Not connected"]),
  build: () => [connection(), scenes(), box("Try it", h("p.soft", "The card says that it is a test, and is kept in no archive."), testCard())],
};
