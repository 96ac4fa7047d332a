import { reply } from '../actions/reply.ts';
import type { KeyGroup } from '../keys/binding.ts';
import { accept, decline, newGoal, revise, showGraph, showProposal } from './actions.ts';

// biome-ignore format: one binding a line reads as the table that it is
export const GOAL_KEYS: KeyGroup = { title: 'Goals', bindings: [
  { keys: ['B'], in: ['units', 'panes', 'timeline', 'queue', 'welcome'], help: 'Break a goal down: a planner proposes its units', run: newGoal },
  { keys: ['W'], in: ['units', 'panes', 'timeline', 'queue'], help: 'What waits for what', run: showGraph },
  { keys: ['A'], in: ['proposal'], help: 'Accept the proposal on screen', run: accept, hint: 'accept', rank: 'first' },
  { keys: ['e'], in: ['proposal'], help: 'Edit it, in $VISUAL or $EDITOR', run: revise, hint: 'edit', rank: 'first' },
  { keys: ['s'], in: ['proposal'], help: 'Reply, for another proposal', run: reply, hint: 'reply', rank: 'first' },
  { keys: ['X'], in: ['proposal'], help: 'Decline it', run: decline, hint: 'decline', rank: 'first' },
  { keys: ['a'], in: ['proposal'], help: 'Show its latest version', run: showProposal },
] };
