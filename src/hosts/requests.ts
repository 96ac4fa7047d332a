import type { Config } from '../core/config.ts';
import type { Unit } from '../core/state.ts';
import type { Env } from '../core/words.ts';
import type { ChangeRequest } from '../git/change.ts';
import type { Identity } from '../git/identity.ts';
import type { Held, Tag } from '../git/packs.ts';
import type {
  AttemptRef,
  CheckoutSpec,
  CheckSpec,
  Closing,
  LaunchSpec,
  Watched,
  WorktreeRef,
} from '../workplace/interface.ts';
import type { UnitRef } from '../workplace/visiting.ts';

// What a supervisor sends. The host takes it as it is: its sender may run any command there.

/** What the host's side has to be. One that is something else makes way. */
export type Terms = { folder: string; objectFormat: string };

/** `env` is only what may travel, and goes over the host's own. */
export type Given = { config: Config; env: Env };
export type Sent = Given & { unit: string | null; baseSha: string };

/** A file of the user's checkout. `data` is base64, or where a link points. */
export type Carried = { path: string; mode: number; data: string; isLink: boolean };

/** What the rules would answer, for a host that cannot ask them. */
export type Stance = { quietMinutes: number | null; autopilot: boolean; isLive: boolean };

export type Requests = {
  hello: null;
  /** Its body is the pack. */
  takeCommits: { shas: string[]; shallow: string[]; tags: Tag[] };
  giveCommits: { sha: string; held: Held };
  /** They take the place of those sent before. */
  takeFiles: { files: Carried[] };
  takeSettings: { identity: Identity | null; exclude: string; hooksPath: string | null };
  requireReady: { agent: string; setting: Sent };
  prepareSandbox: Given;
  checkout: { spec: CheckoutSpec; setting: Sent };
  setUp: { spec: AttemptRef & { cwd: string }; setting: Sent };
  gitState: { path: string; since: string | null; aside?: string[] };
  /** `logs` are those that its prompt names, by their place in the fleet's folder. `isTrusted` is the person's answer to its CLI. */
  launch: { spec: LaunchSpec; setting: Sent; logs: Record<string, string>; isTrusted: boolean };
  adopt: { attempts: AttemptRef[] };
  observe: { watched: Watched; stance: Stance };
  stance: { marker: string; stance: Stance };
  heard: { marker: string; number: number };
  drain: { marker: string };
  forget: { marker: string };
  /** It tells that it is about to type, and waits for its body to end. */
  type: { marker: string; text: string };
  nudge: { marker: string; text: string };
  pick: { marker: string; fingerprint: string; option: number };
  tell: { attempt: AttemptRef; answers: Unit['answers'] };
  screen: { attempt: AttemptRef; colour: boolean };
  screens: { attempts: AttemptRef[] };
  close: Closing;
  discard: { attempt: AttemptRef; given: Given };
  check: { spec: CheckSpec; setting: Sent };
  fastForward: { worktree: WorktreeRef; sha: string };
  wasMovedIn: { worktree: WorktreeRef; from: string; to: string };
  retire: { worktree: WorktreeRef & { safe: string[]; copy: string[] }; given: Given };
  setAside: WorktreeRef;
  sweep: { live: string[]; given: Given };
  emptyCache: null;
  diskTaken: null;
  fullDisk: { said?: string };
  visitor: UnitRef;
  tip: { branch: string };
  salvage: WorktreeRef;
  putBack: { worktree: WorktreeRef; sha: string };
  abandon: { worktree: WorktreeRef; given: Given };
  usualLine: UnitRef;
  startDev: { worktree: UnitRef; line: string; env: Env };
  stopDev: { worktree?: UnitRef };
  stay: { id: string };
  change: { worktree: UnitRef; request: Omit<ChangeRequest, 'checkout'> };
  /** One connection to a loopback port there. Its body goes in, and its parts come out. */
  tunnel: { port: number };
  stop: null;
};

export type Name = keyof Requests;

export type ToHost =
  | { type: 'call'; id: number; name: Name; args: Requests[Name] }
  | { type: 'abort'; id: number }
  /** Base64, or `null` for its end. */
  | { type: 'body'; id: number; data: string | null };
