export const ACTIVITIES = [
  'starting',
  'working',
  'idle',
  'needs-input',
  'throttled',
  'errored',
  'exited',
  'unknown',
] as const;
export type Activity = (typeof ACTIVITIES)[number];

/** With the words for a pane that cannot be read: its host is away, or its job has no node yet. */
export type ShownActivity = Activity | 'unreachable' | 'pending';

export const PARK_CLASSES = [
  'needs-human',
  'refuted',
  'duplicate',
  'externally-resolved',
  'externally-covered',
  'out-of-scope',
  'code-closed',
] as const;
export type ParkClass = (typeof PARK_CLASSES)[number];

export const BUILT_IN_AGENTS = ['claude', 'codex', 'gemini', 'opencode', 'copilot', 'pi'] as const;
export type BuiltInAgent = (typeof BUILT_IN_AGENTS)[number];

export type Pool = 'builders' | 'reviewers';

export type Env = Record<string, string>;

export const OUTCOMES = ['DRY', 'DRY-WITH-PARKED', 'CONTRIBUTED', 'CONTRIBUTED-WITH-PARKED'] as const;
export type Outcome = (typeof OUTCOMES)[number];

/** With more, a manifest would have no room for its evidence. */
export const MOST_CRITERIA = 10_000;
