import type { RunningLine } from '../../core/queue/view-types.ts';

type OnLine = (line: Omit<RunningLine, 'since'>) => void;

/** The line of setup or checks that each effect is at. It is no part of the journal, since no rule reads it. */
export function followLines(onChange: () => void) {
  const lines = new Map<string, RunningLine>();
  return {
    at: (lane: string): RunningLine | undefined => lines.get(lane),
    async during(lane: string, work: (onLine: OnLine) => Promise<void>): Promise<void> {
      await work(({ command, log }) => {
        lines.set(lane, { command, log, since: Date.now() });
        onChange();
      }).finally(() => lines.delete(lane));
    },
  };
}
