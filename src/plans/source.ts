import type { ReadPlan, ReadTask } from '../core/plan.ts';

/** A plan's text, and the way to what lies near it. */
export type Source = {
  /** What messages and prompts call it: its path from the top of the checkout. */
  name: string;
  text: string;
  /** A file by its path from the plan's folder, or `null` if there is none. */
  beside(path: string): string | null;
  /** The one tag of a task-master file that is wanted. */
  tag?: string;
};

export type Format =
  'checklist' | 'spec-kit' | 'Kiro' | 'task-master' | 'ralph' | 'beads' | 'Backlog.md' | 'JSON';

/** `notes` say what the reader chose or passed over. */
export type Reading = Partial<ReadPlan> & { format: Format; tasks: ReadTask[]; notes?: string[] };
