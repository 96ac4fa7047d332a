import { setImmediate } from 'node:timers/promises';

/** A child that shares the terminal with a running Node loses keys to it, so `run` has to block. */
export async function ignoringInterrupts<Result>(run: () => Result): Promise<Result> {
  const ignore = (): void => {};
  process.on('SIGINT', ignore).on('SIGQUIT', ignore);
  try {
    return run();
  } finally {
    // A Ctrl-c that was meant for the program is delivered here too, a turn of the event loop later.
    await setImmediate().then(setImmediate);
    process.off('SIGINT', ignore).off('SIGQUIT', ignore);
  }
}
