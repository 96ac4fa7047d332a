import type { HostPolicy } from '../../../../src/core/hosts/names.ts';
import type { Policy } from '../../../../src/core/records.ts';
import { witness } from '../../promises/watch.ts';
import type { Dice } from '../dice.ts';
import type { Pane, World } from '../world.ts';

/** A repository on another machine: an SSH host's, or that of one job in the pool. */
export type Site = {
  host: string;
  branches: Map<string, string>;
  worktrees: Map<string, { dirty: boolean }>;
  /** Where each branch stood when it last travelled. */
  synced: Map<string, string>;
  /** Of a job: its own link is cut, or Nomad has lost its node. */
  cut?: boolean;
  gone?: boolean;
};

export const POOL = 'pool';
export const REMOTES = ['big', 'small', POOL];

export const newFarm = () => ({
  isUsed: false,
  /** The hosts whose link is cut, whether or not the supervisor has noticed. */
  cut: new Set<string>(),
  /** An SSH host's by its name, and a job's by its attempt's marker. */
  sites: new Map<string, Site>(),
  /** Nomad has no node for another job. */
  poolIsFull: false,
  /** The markers of the attempts that were given up. */
  givenUp: new Set<string>(),
});

/** A config that has some of the hosts, and that can always run a check. */
export function someHosts(dice: Dice): Pick<Policy, 'hosts'> {
  const host = (name: string, kind: HostPolicy['kind'], panes: number[]): HostPolicy => ({
    name,
    kind,
    panes: dice.pick(panes),
    checks: dice.pick([null, null, 0, 2]),
  });
  const remotes = [
    host('big', 'ssh', [0, 1, 2, 3, 3]),
    host('small', 'ssh', [1]),
    host(POOL, 'nomad', [1, 4]),
  ];
  const hosts = [...remotes.filter(() => dice.chance(0.8)), host('local', 'local', [0, 0, 1, 4])];
  if (hosts.every(({ checks }) => checks === 0)) (hosts[0] as HostPolicy).checks = 1;
  return dice.chance(0.05) ? {} : { hosts };
}

export const ALL_HOSTS: HostPolicy[] = [
  { name: 'big', kind: 'ssh', panes: 2, checks: 1 },
  { name: 'small', kind: 'ssh', panes: 1, checks: 1 },
  { name: POOL, kind: 'nomad', panes: 2, checks: 1 },
  { name: 'local', kind: 'local', panes: 1, checks: 1 },
];

export function siteOf({ farm }: World, host: string | undefined, marker = ''): Site | undefined {
  if (host === undefined || host === 'local') return undefined;
  const name = host === POOL ? marker : host;
  const site = farm.sites.get(name) ?? { host, branches: new Map(), worktrees: new Map(), synced: new Map() };
  farm.sites.set(name, site);
  return site;
}

/** The repository that a pane's commits go to. */
export const repositoryOf = (world: World, { site }: Pick<Pane, 'site'>) => site ?? world.git;

/** A supervisor has no link to a host that its config lacks. */
export const answers = ({ farm, supervisor }: World, host: string): boolean =>
  !farm.cut.has(host) && Boolean(supervisor?.run.policy.hosts?.some(({ name }) => name === host));

export const isInReach = (world: World, { site }: Pick<Pane, 'site'>): boolean =>
  !site || (answers(world, site.host) && !site.cut && !site.gone);

export function send({ git }: World, site: Site, branch: string): void {
  const sha = git.branches.get(branch) as string;
  site.branches.set(branch, sha);
  site.synced.set(branch, sha);
}

/** The branch here follows the host's, for an attempt that is live. */
export function mirror(world: World, pane: Pane): void {
  const { site, branch, role } = pane;
  const sha = site?.branches.get(branch);
  if (!site || !sha || role !== 'builder' || sha === site.synced.get(branch) || isFenced(world, pane)) return;
  site.synced.set(branch, sha);
  world.git.branches.set(branch, sha);
  witness(world, 'fetched', { pane, sha });
}

function isFenced({ supervisor }: World, { key, marker }: Pane): boolean {
  return !supervisor?.run.live.has(key) || !marker.startsWith(`${supervisor.run.id}/`);
}
