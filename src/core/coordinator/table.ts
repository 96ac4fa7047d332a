import type { Command, CommandOf } from '../commands.ts';
import type { Run } from '../state.ts';
import type { Power } from './powers.ts';
import * as side from './side-doors.ts';

/** A power, or nothing where the condition for it does not hold. */
export type Need = Power | false | null | undefined;

type Row<Asked> = {
  /** What its tool tells a model, in few words. `null` for a command that is no tool. */
  tool: string | null;
  /** All that `mcp.allow` has to list. A function names what this use of it would decide. */
  needs: Power[] | ((command: Asked, run: Run) => Need[]);
};

/** Every command, as a coordinating agent has it. A tool's name and arguments are its command's. */
export const COORDINATING: { [Type in Command['type']]: Row<CommandOf<Type>> } = {
  // A new run has a cap, a budget and a BASE of its own choice.
  init: { tool: null, needs: ['wip', 'grant', 'promote'] },
  add: {
    tool: 'Queues a unit of work. unit: its id. prompt: the whole task. after: units that must be merged first. fix: its tests must fail without it. from: a branch to begin with. dispatch: start it now.',
    needs: ({ from }) => [side.isPull(from) && 'trust'],
  },
  edit: { tool: "Changes a unit's task, agent, model or order.", needs: [] },
  plan: { tool: 'Has a planner divide a goal into units. Its proposal then waits for a person.', needs: [] },
  accept: {
    tool: "Queues the units of a goal's proposal, if it is still of that version.",
    needs: ['accept'],
  },
  decline: { tool: "Turns a goal's proposal down.", needs: ['accept'] },
  revise: { tool: "Replaces a goal's proposal.", needs: ['accept'] },
  drop: { tool: 'Withdraws a unit, keeping any work.', needs: [] },
  dispatch: {
    tool: 'Starts builders. A unit that is held by the cap starts by itself later.',
    needs: ({ units }, run) => side.starting(run, units),
  },
  close: { tool: "Closes a unit's panes.", needs: [] },
  respawn: { tool: 'Starts a fresh attempt.', needs: ({ unit }, run) => side.starting(run, [unit]) },
  // Its worker may still be running there, outside the cap.
  'give-up': {
    tool: 'Gives up the attempts of a unit or a host that cannot be reached.',
    needs: ['give-up'],
  },
  wip: { tool: 'Sets the cap on live panes.', needs: (cap, run) => [side.raisesCap(run, cap) && 'wip'] },
  send: {
    tool: 'Types into a live agent. Prefer reply.',
    needs: ({ text }) => [side.mayBeCommand(text) && 'allow'],
  },
  answer: { tool: "Answers a unit's question.", needs: (said, run) => side.speaking(run, said) },
  reply: {
    tool: "Says something to a unit's builder in any state: a wish, an answer, or a yes to its plan.",
    needs: (said, run) => side.speaking(run, said),
  },
  reopen: { tool: null, needs: [] },
  read: { tool: "Marks a research unit's answer as read.", needs: [] },
  allow: { tool: 'Grants what the sandbox refused.', needs: ['allow'] },
  pick: { tool: "Picks an option, from 0, in a pane's dialog.", needs: ['allow'] },
  triage: {
    tool: 'Has units reproduced or refuted first. With [], all queued ones.',
    needs: ({ units }, run) => side.starting(run, units.length > 0 ? units : [...run.units.keys()]),
  },
  review: {
    tool: 'Starts the review of a built unit.',
    needs: (_, run) => [side.postsUnasked(run) && 'post'],
  },
  merge: {
    tool: 'Merges a reviewed unit into BASE, with checks.',
    needs: (_, run) => [side.mergesIntoDefault(run) && 'promote'],
  },
  approve: { tool: 'Passes one head.', needs: ({ unit }, run) => side.approving(run, unit) },
  land: {
    tool: 'Approves one head and merges it.',
    needs: ({ unit }, run) => [...side.approving(run, unit), side.mergesIntoDefault(run) && 'promote'],
  },
  reject: { tool: 'Sends a unit back to a builder, with findings.', needs: [] },
  grant: { tool: 'Buys one more round for a unit whose budget is spent.', needs: ['grant'] },
  park: { tool: 'Sets a unit aside.', needs: [] },
  unpark: {
    tool: 'Takes a parked unit up again.',
    needs: ({ unit }, run) => [side.ranOut(run, unit) && 'grant'],
  },
  ack: { tool: 'Acknowledges an incident, or all.', needs: ['ack'] },
  autopilot: {
    tool: 'While on, the fleet dispatches, reviews, repairs and merges into BASE by itself.',
    needs: ({ on }, run) => (on ? side.flying(run) : []),
  },
  trust: { tool: 'Puts a changed panefleet.json in force.', needs: ({ look }) => [!look && 'trust'] },
  'allow-leaks': { tool: 'Lets through what looked like a secret.', needs: ['trust'] },
  dev: { tool: "Runs a unit's dev server, with no sandbox.", needs: ({ stop }) => [!stop && 'dev'] },
  clean: { tool: 'Retires worktrees whose work is safe.', needs: [] },
  // Any other branch would enter BASE with no review.
  sync: {
    tool: 'Merges the branch that BASE was cut from into BASE. look: only list the commits.',
    needs: ({ from, look }, run) => [!look && side.isOtherBranch(run, from) && 'approve'],
  },
  promote: {
    tool: 'Merges BASE into the branch that it was cut from. look: only list the commits.',
    needs: ({ look }) => [!look && 'promote'],
  },
  stop: { tool: 'Closes every pane, keeping all work.', needs: [] },
  resume: { tool: 'Goes on after a stop or a reboot.', needs: [] },
  import: { tool: 'Queues the open GitHub issues of OWNER/REPO.', needs: [] },
  'import-plan': { tool: null, needs: [] },
  freeze: { tool: 'Holds new pull requests, or lets them go.', needs: ({ on }) => [!on && 'post'] },
  post: { tool: "Posts or discards a unit's drafts.", needs: ['post'] },
  'ask-issue': { tool: "Posts a unit's question on its issue.", needs: ['post'] },
  alternative: { tool: 'Lets a pull request open beside a rival.', needs: ['post'] },
  assist: {
    tool: 'Has a rival pull request reviewed.',
    needs: (_, run) => [side.postsUnasked(run) && 'post'],
  },
  'follow-up': { tool: "Lets strangers' review threads through to a builder.", needs: ['trust'] },
};
