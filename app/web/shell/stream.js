/** Following a space's signal stream. EventSource cannot send a key, so this reads it with fetch. */

import { request } from "./api.js";

const FIRST_PAUSE_MS = 500;
const LONGEST_PAUSE_MS = 5000;
/** The server sends a heartbeat every 15 s, so a longer silence is a dead connection. */
const SILENCE_MS = 40_000;

/**
 * @typedef {object} Listener
 * @property {(signal: Signal) => void} signal
 * @property {() => void} changed The space has changed, or may have while the stream was down.
 * @property {(live: boolean, error?: unknown) => void} linked
 */

/** It reconnects until the returned function is called. @param {string} space @param {Listener} listener */
export function follow(space, listener) {
  let stopped = false;
  let attempt = new AbortController();
  (async () => {
    for (let pause = FIRST_PAUSE_MS; !stopped; pause = Math.min(2 * pause, LONGEST_PAUSE_MS)) {
      attempt = new AbortController();
      let failure;
      try {
        for await (const { event, data } of messages(space, attempt)) {
          pause = FIRST_PAUSE_MS;
          listener.linked(true);
          if (event === "signal") listener.signal(JSON.parse(data));
          listener.changed();
        }
      } catch (error) {
        failure = error;
      }
      if (stopped) return;
      listener.linked(false, failure);
      await new Promise((resume) => setTimeout(resume, pause));
    }
  })();
  return () => {
    stopped = true;
    attempt.abort();
  };
}

/** @param {string} space @param {AbortController} attempt */
async function* messages(space, attempt) {
  let watchdog = setTimeout(() => attempt.abort(), SILENCE_MS);
  try {
    const response = await request("stream", { space }, { signal: attempt.signal });
    const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
    let unfinished = "";
    for (let read; (read = await reader?.read()) && !read.done;) {
      clearTimeout(watchdog);
      watchdog = setTimeout(() => attempt.abort(), SILENCE_MS);
      const blocks = (unfinished + read.value).split("\n\n");
      unfinished = blocks.pop() ?? "";
      for (const lines of blocks.map((block) => block.split("\n"))) {
        const field = (/** @type {string} */ name) =>
          lines.find((line) => line.startsWith(name))?.slice(name.length);
        const event = field("event: ");
        if (event) yield { event, data: field("data: ") ?? "" };
      }
    }
  } finally {
    clearTimeout(watchdog);
  }
}
