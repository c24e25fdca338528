// Lets the producer hear a media file that Red Pen is checking live, in step with it.

import { $ } from "../shared/dom.js";
import { play, route } from "../shared/sound.js";
import { desk, refresh, watch } from "./store.js";

const DRIFT_S = 0.6;
const audio = new Audio();

export const listeningAlong = () => !audio.paused;

export async function listenAlong() {
  const { show, health } = desk.state;
  if (!audio.paused) return audio.pause();
  if (!(await route(audio, health.monitoring_risk))) return;
  audio.src = `/api/media?show=${show.id}`;
  audio.currentTime = desk.state.health.position_s ?? 0;
  await play(audio);
}

watch(({ show, health }) => {
  const playing = desk.connected && !show.ended && Boolean(health.media?.file) && health.position_s !== null;
  $("along").hidden = !(health.media?.file && show.mode === "live");
  if (audio.paused) return;
  if (!playing || !audio.src.endsWith(show.id)) audio.pause();
  else if (!audio.seeking && Math.abs(audio.currentTime - health.position_s) > DRIFT_S)
    audio.currentTime = health.position_s;
});

audio.onplay = audio.onpause = refresh;
