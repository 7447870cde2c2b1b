/** Refreshing no faster than the server answers. */

const LEAST_GAP_MS = 200;
const RETRY_MS = 2000;

/**
 * Calls to `ask` during a run of `work` cause one more run, after a pause as long as the last run took.
 * @param {() => Promise<void>} work @param {(error: unknown) => void} report Gets null after a success.
 */
export function throttled(work, report) {
  let wanted = false;
  let busy = false;
  let stopped = false;
  async function ask() {
    wanted = true;
    if (busy) return;
    for (busy = true; wanted && !stopped;) {
      wanted = false;
      const began = performance.now();
      const error = await work().then(
        () => null,
        (thrown) => thrown,
      );
      if (!stopped) report(error);
      wanted ||= Boolean(error);
      const rest = error ? RETRY_MS : Math.max(LEAST_GAP_MS, performance.now() - began);
      await new Promise((resume) => setTimeout(resume, rest));
    }
    busy = false;
  }
  return { ask, stop: () => void (stopped = true) };
}
