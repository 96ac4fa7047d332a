/** Which file of commands has which, so that one command loads no other. A test holds it to what they register. */
export const OUTLINE = {
  Planning: {
    init: ['init'],
    backlog: ['do', 'add', 'edit', 'drop'],
    goals: ['plan', 'proposal', 'accept', 'revise', 'decline', 'graph'],
    import: ['import'],
    wip: ['wip'],
  },
  Running: {
    autopilot: ['run', 'pause'],
    workers: ['dispatch', 'close', 'respawn', 'reply', 'send', 'answer'],
    giveUp: ['give-up'],
    steps: ['triage', 'review', 'merge', 'sync', 'promote', 'clean'],
    stop: ['stop'],
    resume: ['resume'],
  },
  Watching: {
    status: ['status'],
    pane: ['peek', 'attach'],
    ledger: ['tail', 'ledger'],
    wait: ['wait'],
    events: ['events'],
    report: ['report'],
  },
  Trying: { try: ['shell', 'open', 'dev', 'path'] },
  Deciding: {
    decisions: ['approve', 'land', 'reject', 'grant', 'park', 'unpark', 'ack'],
    allow: ['allow'],
    trust: ['trust'],
  },
  GitHub: {
    github: ['freeze', 'unfreeze', 'drafts', 'post', 'ask-issue', 'alternative', 'assist', 'follow-up'],
  },
  Missions: { mission: ['mission'] },
  Tools: {
    demo: ['demo'],
    doctor: ['doctor'],
    explain: ['explain'],
    guard: ['guard'],
    mcp: ['mcp'],
    completion: ['completion'],
  },
};

type Groups = typeof OUTLINE;
export type Part = { [Group in keyof Groups]: keyof Groups[Group] }[keyof Groups];

export const PARTS = Object.entries(OUTLINE).flatMap(([group, parts]) =>
  Object.entries(parts).map(([part, names]) => ({ group, part: part as Part, names })),
);

export const partWith = (name = '') => PARTS.find(({ names }) => names.includes(name));

/** These only ask the supervisor. They have a small bundle, since one takes as long to load as it is large. */
export const EVERYDAY = [
  'backlog',
  'wip',
  'autopilot',
  'workers',
  'giveUp',
  'steps',
  'status',
  'pane',
  'ledger',
  'wait',
  'report',
  'decisions',
] as const satisfies Part[];
export type EverydayPart = (typeof EVERYDAY)[number];
