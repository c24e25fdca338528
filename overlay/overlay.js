// Feeds the stage: from the daemon's socket, or with ?preview from the page that embeds this one.

import { dress, loadFonts, show } from "./stage.js";

const SILENCE_MS = 3000;
const RETRY_MS = 500;
const options = new URLSearchParams(location.search);

function follow() {
  const scheme = location.protocol === "https:" ? "wss" : "ws";
  const query = options.has("monitor") ? "?monitor" : "";
  const socket = new WebSocket(`${scheme}://${location.host}/overlay/socket${query}`);
  let watchdog = setTimeout(giveUp, SILENCE_MS);

  // A daemon that has died or frozen can never clear its card, so the page does.
  function giveUp() {
    clearTimeout(watchdog);
    socket.onmessage = socket.onclose = null;
    socket.close();
    delete document.body.dataset.connected;
    show({});
    setTimeout(follow, RETRY_MS);
  }

  socket.onclose = giveUp;
  socket.onmessage = (event) => {
    clearTimeout(watchdog);
    watchdog = setTimeout(giveUp, SILENCE_MS);
    const { look, frame } = JSON.parse(event.data);
    if (look) dress(look);
    if (frame) {
      show(frame);
      document.body.dataset.connected = "";
    }
  };
}

async function fetchLook() {
  try {
    const response = await fetch("/overlay/look.json", { cache: "no-store" });
    if (response.ok) dress(await response.json());
  } catch {
    // The look in hand will do until the daemon is back.
  }
}

function preview() {
  addEventListener("message", (event) => {
    if (event.origin !== location.origin || event.source !== parent || !event.data?.frame) return;
    show(event.data.frame);
    fetchLook();
  });
  loadFonts().then(fetchLook);
}

if (options.has("preview")) preview();
else loadFonts().then(follow);
