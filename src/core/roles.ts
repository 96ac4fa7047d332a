import type { UnitState } from './unit/states.ts';
import type { Pool } from './words.ts';

export const ROLE_NAMES = ['builder', 'reviewer', 'triager', 'planner'] as const;
export type Role = (typeof ROLE_NAMES)[number];

type Traits = {
  pool: Pool;
  /** The state of a unit that it works on. */
  state: UnitState;
  /** It commits, in its unit's own worktree. Any other gets a throwaway checkout of one commit. */
  writes: boolean;
  /** Its conversation outlives its pane, and a person's replies go on in it. */
  converses: boolean;
  /** What it finds holds for its unit's pinned head alone. */
  judgesHead: boolean;
  /** The one final report that it may make besides `park`, and how a reminder asks for it. */
  report: 'done' | 'verdict' | 'triaged' | 'proposed';
  howToReport: string;
};

// biome-ignore format: a row for each role
export const ROLES: Record<Role, Traits> = {
  builder:  { pool: 'builders',  state: 'building',  writes: true,  converses: true,  judgesHead: false, report: 'done',    howToReport: 'commit it and run "$PANEFLEET" done' },
  reviewer: { pool: 'reviewers', state: 'reviewing', writes: false, converses: false, judgesHead: true,  report: 'verdict', howToReport: 'run "$PANEFLEET" verdict pass, or verdict fail --finding TEXT' },
  triager:  { pool: 'reviewers', state: 'triaging',  writes: false, converses: false, judgesHead: false, report: 'triaged', howToReport: 'run "$PANEFLEET" verdict build --size S|M|L' },
  planner:  { pool: 'reviewers', state: 'planning',  writes: false, converses: true,  judgesHead: false, report: 'proposed', howToReport: 'run "$PANEFLEET" propose-units --file FILE' },
};

export const poolOf = (role: Role): Pool => ROLES[role].pool;

export const writes = ({ role }: { role: Role }): boolean => ROLES[role].writes;

export const converses = ({ role }: { role: Role }): boolean => ROLES[role].converses;

/** A reviewer of a rival pull request has no seat in any round of the unit's own. */
export const isAssist = ({ role, seat }: { role: Role; seat: number | null }): boolean =>
  role === 'reviewer' && seat === null;

/** What a builder may be asked for besides building at once. */
export const TASK_KINDS = ['plan', 'research'] as const;
export type TaskKind = (typeof TASK_KINDS)[number];
