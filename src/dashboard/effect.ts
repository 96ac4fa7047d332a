/** Runs `start` whenever its arguments change, after ending what it started the last time. */
export function effect<Args extends unknown[]>(start: (...args: Args) => (() => unknown) | undefined) {
  let last: { args: Args; end: (() => unknown) | undefined } | undefined;
  const end = (): unknown => last?.end?.();
  return {
    end,
    keep(...args: Args): void {
      if (last?.args.every((arg, index) => arg === args[index])) return;
      end();
      last = { args, end: start(...args) };
    },
  };
}

/** Fetches after a wait, unless it is called off. A failure leaves the screen as it was. */
export function soon<Value>(
  fetch: () => Promise<Value>,
  use: (value: Value) => void,
  ms: number,
): () => void {
  let wanted = true;
  const timer = setTimeout(
    () =>
      fetch().then(
        (value) => wanted && use(value),
        () => {},
      ),
    ms,
  );
  return () => {
    wanted = false;
    clearTimeout(timer);
  };
}
