// What the daemon says about its set-up, asked each second, and the parts of the page that follow it.

import { get, request } from "../shared/api.js";
import { showLost } from "../shared/shell.js";

const EVERY_MS = 1000;

export const setup = { now: null };
let watchers = [];
let changes = 0;
let visit = 0;

/** Calls `watcher` now and with each news, until the step is left. */
export function watch(watcher) {
  watchers.push(watcher);
  watcher(setup.now);
}

/** Repeats `task` until the step is left, but not while the tab is hidden. */
export async function repeat(task, restMs) {
  const mine = visit;
  while (mine === visit) {
    if (!document.hidden) await task();
    await new Promise((resolve) => setTimeout(resolve, restMs));
  }
}

export function leaveStep() {
  watchers = [];
  visit += 1;
}

/** Takes in the answer to a change, which outranks any news that was asked for before it. */
export function adopt(overview) {
  changes += 1;
  setup.now = overview;
  for (const watcher of watchers) watcher(overview);
}

export const save = async (settings) => adopt(await request("PATCH", "/api/setup", { settings }));

/** Resolves once the daemon has answered. */
export function start() {
  return new Promise(async function ask(resolve) {
    const before = changes;
    const overview = await get("/api/setup").catch(() => null);
    showLost(!overview);
    if (overview && before === changes) adopt(overview);
    if (overview) resolve();
    setTimeout(ask, EVERY_MS, resolve);
  });
}
