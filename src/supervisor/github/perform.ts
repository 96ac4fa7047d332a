import type { GithubEffect } from '../../core/github/effects.ts';
import type { Unit } from '../../core/state.ts';
import type { Context } from '../context.ts';

export async function performGithub(
  _context: Context,
  _effect: GithubEffect,
  _signal: AbortSignal,
): Promise<void> {}

/** The unit's heads that are confirmed on a remote, whose history a worktree is not needed for. */
export const deliveredHeads = (_unit: Unit): string[] => [];
