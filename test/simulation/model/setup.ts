import { configSchema } from '../../../src/core/config.ts';
import type { Cap, Policy } from '../../../src/core/records.ts';
import type { Dice } from './dice.ts';

const { limits, github } = configSchema.parse({});

export const USUAL_POLICY: Policy = {
  builder: 'maker',
  reviewers: [],
  triager: null,
  triage: false,
  autoMerge: false,
  checks: null,
  limits,
  github,
};

export function someCap(dice: Dice): Cap {
  const slots = () => dice.pick([0, 1, 1, 1, 2, 2, 2, 3, 4]);
  if (dice.chance(0.2)) return { builders: null, reviewers: null, total: slots() };
  return { builders: slots(), reviewers: slots(), total: dice.chance(0.15) ? slots() : null };
}

export const somePolicy = (dice: Dice): Policy => ({
  ...USUAL_POLICY,
  reviewers: dice.pick([[], ['critic'], ['critic'], ['critic', 'other'], ['critic', 'critic']]),
  triage: dice.chance(0.25),
  ...(dice.chance(0.3) && { protect: ['kept'] }),
  autoMerge: dice.chance(0.7),
  ...(dice.chance(0.3) && {
    agents: {
      maker: { account: 'maker', fallback: 'other' },
      critic: { account: 'critic', fallback: 'maker' },
    },
  }),
  checks: dice.pick([null, 'unit tests', 'unit tests', 'all tests']),
  limits: {
    ...limits,
    rounds: dice.pick([1, 2, 3]),
    attempts: dice.pick([1, 2, 3, 3]),
    parallelChecks: dice.pick([1, 1, 2, null]),
    runUsd: dice.pick([30, 100, null]),
  },
});
