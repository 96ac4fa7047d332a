import type { DevView } from '../core/view/types.ts';
import type { Env } from '../core/words.ts';

/** The part of a workplace that serves a person who tries a unit's work. */
export type Visiting = {
  dev: DevServers;
  /** What of theirs is at work in a worktree, in words; `null` if nothing is. */
  visitor(worktree: UnitRef): Promise<string | null>;
};

export type UnitRef = { home: string; unit: string };

/** `transcript` is the file with all that it printed. */
export type DevEnd = {
  status: number | null;
  signal: string | null;
  lastLines: string[];
  transcript: string;
};

export type DevListener = { changed(): void; ended(unit: string, end: DevEnd): void };

export type DevServers = {
  /** Takes over those that an earlier supervisor started, and tells the listener of all from then on. */
  adopt(listener: DevListener): Promise<void>;
  /** The command by which the project in a worktree runs itself, if it has a usual one. */
  usualLine(worktree: UnitRef): Promise<string | null>;
  /** Returns once it has an address or has ended, or after some seconds with neither. One that runs is left alone. */
  start(worktree: UnitRef, line: string, env: Env): Promise<DevView | DevEnd>;
  /** With no worktree, all of them. Returns the units whose server it stopped. */
  stop(worktree?: UnitRef): Promise<string[]>;
  of(worktree: UnitRef): DevView | undefined;
};
