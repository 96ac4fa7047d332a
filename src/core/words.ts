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

export const UNIT_STATES = [
  'triaging',
  'queued',
  'held',
  'building',
  'stopped',
  'verifying',
  'built',
  'reviewing',
  'reviewed',
  'rejected',
  'checking',
  'merging',
  'merged',
  'delivered',
  'parked',
] as const;
export type UnitState = (typeof UNIT_STATES)[number];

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

export const BUILT_IN_AGENTS = ['claude', 'codex', 'gemini', 'opencode'] as const;
export type BuiltInAgent = (typeof BUILT_IN_AGENTS)[number];

export type Role = 'builder' | 'reviewer' | 'triager';
export type Pool = 'builders' | 'reviewers';
export type Delivery = 'local' | 'pr' | 'contribute';

/** The ledger header's `WIP:` field. `total` caps all panes together; `null` is a part left unsaid. */
export type Cap = { builders: number | null; reviewers: number | null; total: number | null };

/** Totals for one attempt so far. `null` is unknown, which is never shown as 0. */
export type Usage = { tokens: number | null; usd: number | null };

export type Env = Record<string, string>;
