import type { Change, ChangeRequest } from '../../git/change.ts';
import type { UnitRef } from '../../workplace/visiting.ts';
import type { Argv } from '../reach.ts';

/** What a person has come to a host for. With no `command`, it is a shell. `line` is that of their own editor. */
export type Errand =
  | { for: 'pane'; marker: string }
  | { for: 'shell'; command: string[]; remark: string }
  | { for: 'editor'; line: string; files: string[] };

/** `terminal` has the variables that describe the person's, if the program is to have it. */
export type Visit = { id: string; errand: Errand; terminal: Record<string, string> | null };

/** The local command for a visit. `cluster` is the Nomad that it must be led to, and `destination` a name for ssh. */
export type Way = { host: string; argv: Argv; path: string; cluster?: string; destination?: string };

/** The part of a remote workplace that serves a person. */
export type Visits = {
  /** The local command that makes a visit. */
  command(worktree: UnitRef, visit: Visit): Promise<Argv>;
  /** Lasts as long as the visit's program, which is ended if this is called off or the link breaks. */
  stay(id: string, signal: AbortSignal): Promise<void>;
  /** A unit's work with the files of its worktree as they are now. */
  change(worktree: UnitRef, request: Omit<ChangeRequest, 'checkout'>): Promise<Change>;
};
