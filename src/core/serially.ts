const lastInLine = new Map<string, Promise<unknown>>();

/** Runs `task` once every earlier task with the same key has ended, well or badly. */
export function serially<T>(key: string, task: () => Promise<T>): Promise<T> {
  const result = (lastInLine.get(key) ?? Promise.resolve()).then(task);
  const leave = (): void => {
    if (lastInLine.get(key) === ended) lastInLine.delete(key);
  };
  const ended = result.then(leave, leave);
  lastInLine.set(key, ended);
  return result;
}
