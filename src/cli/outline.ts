/** Which file of commands has which, so that one command loads no other. A test holds it to what they register. */
export const OUTLINE = {
  Planning: {
    init: ['init'],
    backlog: ['do', 'add', 'edit', 'drop'],
    goals: ['plan', 'proposal', 'accept', 'decline', 'graph'],
    revise: ['revise'],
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

/** The parts that a command line can reach. Defining every command takes half as long as Node takes to start. */
export function partsFor([first = '', ...rest]: string[]): typeof PARTS {
  if (rest.length === 0 && ['--help', '-h', 'help', '--version', '-V'].includes(first)) return [];
  const named = partWith(first === 'help' ? rest[0] : first);
  if (named && (first !== 'help' || rest.length === 1)) return [named];
  // After `complete --`, a word that others follow is whole.
  const completed = first === 'complete' && rest[0] === '--' && rest.length > 2 && partWith(rest[1]);
  return completed ? PARTS.filter((each) => each === completed || each.part === 'completion') : PARTS;
}

/** These need no large library. They have a small bundle, since one takes as long to load as it is large. */
export const EVERYDAY = [
  'backlog',
  'goals',
  'wip',
  'autopilot',
  'workers',
  'giveUp',
  'steps',
  'status',
  'pane',
  'ledger',
  'wait',
  'events',
  'report',
  'try',
  'decisions',
  'allow',
  'trust',
  'github',
  'completion',
] as const satisfies Part[];
export type EverydayPart = (typeof EVERYDAY)[number];
