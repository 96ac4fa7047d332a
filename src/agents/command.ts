import type { Adapter } from './adapter.ts';
import { plainLayout, plainRules } from './screen/plain.ts';
import { noMeter } from './usage/meter.ts';

/** Runs any program as the user wrote it. If that is a known CLI, `shown` reads its screen. */
export const commandAdapter = (program: string, shown?: Adapter): Adapter => ({
  launch: ({ folder }, args) => ({
    argv: [program, ...args].map((word) => word.replaceAll('{promptFile}', () => folder.prompt)),
    env: {},
    conversation: null,
    records: null,
  }),
  hasStopHook: () => false,
  clouds: shown?.clouds ?? (() => []),
  providers: shown?.providers,
  layout: shown?.layout ?? plainLayout,
  rules: shown?.rules ?? plainRules,
  meter: () => noMeter,
});
