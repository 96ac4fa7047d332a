import type { ParkClass } from '../../core/words.ts';

export const RUN = 'demo';
export const BASE = `${RUN}/integration`;

export const REVIEWERS = ['scripted-logic', 'scripted-edges'] as const;
export type Reviewer = (typeof REVIEWERS)[number];

export type Files = Record<string, string>;
export type Commit = { subject: string; files: Files };

/** What one builder does, and what a reviewer then holds against it. */
export type Pass = { commits: Commit[]; objection?: { by: Reviewer; finding: string } };

export type Parked = { id: string; prompt: string; park: { class: ParkClass; why: string } };

export type Built = {
  id: string;
  prompt: string;
  after?: string[];
  size: 'S' | 'M';
  criteria: string[];
  /** How the triager reproduced the bug, for a fix. */
  reproduction?: string;
  passes: Pass[];
  /** What its builder asks before it begins, and the reply. */
  question?: { text: string; reply: string };
  /** Criteria that its builder hands to another unit. */
  delegates?: Record<string, string>;
  /** How its builder settles a conflict with BASE. */
  resolution?: Files;
  quirk?: 'silent-start' | 'late-push' | 'moves-in-review';
};

export type Script = Parked | Built;
