const SOONEST_MS = 150;

/**
 * Calls `look` now and then, never twice at once: soon after `hurry`, and then ever less often, down to once
 * in `slowestMs()`. What `hurry` returns is the outcome of a look that began after it was called.
 */
export function lookout<Seen>(look: () => Promise<Seen>, slowestMs: () => number) {
  let delayMs = SOONEST_MS;
  let timer: NodeJS.Timeout | undefined;
  let current: Promise<unknown> = Promise.resolve();
  let next: Promise<Seen> | undefined;
  let isStopped = false;

  function soon(): Promise<Seen> {
    if (next) return next;
    next = current.then(() => {
      next = undefined;
      clearTimeout(timer);
      return look();
    });
    current = next.then(rest, rest);
    return next;
  }

  function rest(): void {
    if (!isStopped) timer = setTimeout(soon, Math.min(delayMs, slowestMs()));
    delayMs *= 1.5;
  }

  return {
    hurry(): Promise<Seen> {
      delayMs = SOONEST_MS;
      return soon();
    },
    async stop(): Promise<void> {
      isStopped = true;
      clearTimeout(timer);
      await current;
    },
  };
}
