import type { FleetView, UnitDetail } from '../../src/core/view/types.ts';

export const UNKNOWN = { tokens: null, usd: null };

export function unitWith({ flags = {}, ...fields } = {}): UnitDetail {
  return {
    id: 'retry',
    title: 'Retry a failed upload',
    state: 'queued',
    since: 0,
    note: null,
    agent: null,
    after: [],
    branch: 'panefleet/sweep/retry',
    worktree: null,
    headSha: null,
    round: 0,
    park: null,
    flags: {
      BUILD_DONE: false,
      PR_OPEN: null,
      BOT: null,
      REVIEWED: false,
      MERGED: false,
      WT_CLEAN: false,
      FOLLOWED_UP: null,
      ...flags,
    },
    usage: UNKNOWN,
    nextAction: null,
    github: { issue: null, pull: null },
    promptFile: '/prompt',
    fix: false,
    startSha: null,
    summary: null,
    criteria: [],
    evidence: null,
    verdicts: [],
    lastReviewedSha: null,
    mergeCommit: null,
    findings: [],
    checkLogs: [],
    answers: [],
    replies: [],
    grants: [],
    attempts: [],
    ...fields,
  };
}

export function fleetWith(fields = {}): FleetView {
  return {
    run: {
      id: 'sweep',
      base: 'sweep/integration',
      baseSha: 'a'.repeat(40),
      t0: '2027-01-05T09:00:00Z',
      outcome: null,
      supervisorPid: 4242,
      autopilot: false,
      limits: [],
      checks: true,
      usage: UNKNOWN,
      github: { frozen: null },
    },
    wip: { builders: { cap: 3, live: 0 }, reviewers: { cap: 1, live: 0 }, total: { cap: null, live: 0 } },
    units: [],
    panes: [],
    attention: [],
    ...fields,
  };
}
