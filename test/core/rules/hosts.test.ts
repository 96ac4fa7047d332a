import { describe, expect, test } from 'vitest';
import { configSchema } from '../../../src/core/config.ts';
import { needsTrust, safePart } from '../../../src/core/config-change.ts';
import { effectsDue } from '../../../src/core/effects.ts';
import { hostsPolicy } from '../../../src/core/hosts/settings.ts';
import { describeIssues } from '../../../src/core/schema.ts';
import { fleetView, isSettled } from '../../../src/core/view/fleet.ts';
import { AROUND } from '../../simulation/promises/views.ts';
import { desk } from '../desk.ts';

const ssh = (panes, more = {}) => ({ ssh: 'box', panes, ...more });
const NOT_HERE = { local: { panes: 0 } };

function farm(hosts, { up = Object.keys(hosts), ...more } = {}) {
  const fleet = desk({ builders: 10, hosts: hostsPolicy(hosts), ...more });
  const link = (host, state) =>
    fleet.feed({ type: 'host-seen', host, link: state === 'up' ? { state } : { state, why: 'no route' } });
  for (const host of up) link(host, 'up');
  const view = () => fleetView(fleet.run(), AROUND);
  return {
    ...fleet,
    link,
    view,
    placed: () => Object.fromEntries(view().panes.map(({ unit, host }) => [unit, host ?? 'local'])),
    note: (id) => view().units.find((unit) => unit.id === id).note,
    due: (type) => effectsDue(fleet.run()).filter((effect) => effect.type === type),
    /** Dispatches units, each of which gets its worktree. */
    start(ids) {
      fleet.add(ids);
      fleet.dispatch(ids);
      for (const attempt of fleet.run().live.keys()) {
        fleet.feed({ type: 'start-chosen', attempt, startSha: fleet.run().baseSha, author: null });
        fleet.feed({ type: 'worktree-made', attempt });
      }
    },
    configure: (changed) =>
      fleet.feed({
        type: 'config-read',
        policy: { ...fleet.run().policy, hosts: hostsPolicy(changed) },
        error: null,
      }),
  };
}

describe('the config', () => {
  test.each([
    [{ big: { panes: 2 } }, 'hosts.big: needs "ssh" or "nomad"'],
    [{ big: { ssh: 'box' } }, 'hosts.big: needs "panes"'],
    [{ big: ssh(1, { nomad: {} }) }, 'not both'],
    [{ big: { ssh: '-oProxyCommand=x', panes: 1 } }, 'hosts.big.ssh'],
    [{ 'My Box': ssh(1) }, 'lower-case letters'],
    [{ any: ssh(1) }, 'needs another name'],
    [{ local: ssh(1) }, 'is this machine'],
    [NOT_HERE, 'has no host that runs checks'],
  ])('refuses %j', (hosts, why) => {
    expect(describeIssues(configSchema.safeParse({ hosts }).error)).toContain(why);
  });

  test('a change of hosts waits for trust', () => {
    const [before, after] = [configSchema.parse({}), configSchema.parse({ hosts: { big: ssh(1) } })];

    expect(needsTrust(before, after)).toBe(true);
    expect(safePart(before, { ...before, checks: [], setup: [] }, after).hosts).toBeUndefined();
  });

  test('with no hosts, no view or record speaks of any', () => {
    const fleet = farm({});
    fleet.start('a');
    fleet.done('a');

    expect(JSON.stringify([fleet.view(), effectsDue(fleet.run())])).not.toMatch(/host/i);
  });
});

describe('placing', () => {
  test('work spreads to where there is room, and what is left says why it waits', () => {
    const fleet = farm({ big: ssh(2), small: ssh(1), local: { panes: 1 } });
    fleet.start('a b c d e');

    expect(fleet.placed()).toEqual({ a: 'big', b: 'small', c: 'local', d: 'big' });
    expect(fleet.note('e')).toBe(
      'no host has room: big is full, 2/2; small is full, 1/1; local is full, 1/1',
    );
  });

  test('the cap counts all hosts together', () => {
    const fleet = farm({ big: ssh(5), small: ssh(5) }, { builders: 2 });
    fleet.start('a b c');

    expect(fleet.note('c')).toBe('builders 2/2 (a, b)');
  });

  test('a host takes nothing until it has answered, and nothing falls back', () => {
    const fleet = farm({ big: ssh(1), ...NOT_HERE }, { up: [] });
    fleet.start('a');

    expect(fleet.note('a')).toBe('no host has room: big has not answered yet');
    expect(isSettled(fleet.run())).toBe(false);
    fleet.link('big', 'up');
    expect(fleet.placed()).toEqual({ a: 'big' });
  });

  test('a repair waits for its host, until a pin moves it', () => {
    const fleet = farm({ big: ssh(1), small: ssh(1), ...NOT_HERE });
    fleet.start('a');
    fleet.command('close', { unit: 'a' });
    fleet.start('b');
    fleet.dispatch('a');
    expect(fleet.note('a')).toBe('its worktree is on big, which is full, 1/1');

    fleet.command('edit', { unit: 'a', host: 'small' });
    expect(fleet.placed()).toEqual({ a: 'small', b: 'big' });
    expect(fleet.due('salvage')).toMatchObject([{ host: 'big', leftover: { unit: 'a', attempt: null } }]);
  });

  test('a pin must name a host that takes panes', () => {
    const fleet = farm({ big: ssh(1), ...NOT_HERE });
    fleet.add('a');

    expect(() => fleet.command('edit', { unit: 'a', host: 'bug' })).toThrow('Choose among big, local');
    expect(() => fleet.command('edit', { unit: 'a', host: 'local' })).toThrow('takes no panes');
  });

  test('checks spread over hosts, and one that is cut off runs elsewhere at no cost', () => {
    const fleet = farm({ big: ssh(3), small: ssh(0, { checks: 2 }), ...NOT_HERE });
    fleet.start('a b');
    fleet.done('a');
    fleet.done('b');
    expect(fleet.due('verify').map(({ host }) => host)).toEqual(['big', 'small']);

    fleet.link('big', 'down');
    expect(fleet.due('verify').map(({ host }) => host)).toEqual(['small', 'small']);
    expect(fleet.unit('a').spent.failures).toBe(0);
  });

  test('BASE is asked again on the host where it failed', () => {
    const fleet = farm({ big: ssh(2), small: ssh(0, { checks: 1 }) }, { checks: 'tests' });
    fleet.start('a b');
    fleet.done('a');
    fleet.done('b');
    fleet.verify('b', { kind: 'base-red', why: 'no compiler' });
    fleet.verify('a');

    expect(fleet.due('check-base')).toMatchObject([{ host: 'small' }]);
    expect(fleet.ledger.join('\n')).toContain('on host small: no compiler');
  });
});

describe('a broken link', () => {
  test('keeps the slot and the unit past every limit, and then calls for a person', () => {
    const fleet = farm({ big: ssh(1), small: ssh(1), ...NOT_HERE });
    fleet.start('a');
    fleet.link('big', 'down');
    fleet.wait(9);
    expect(fleet.view().panes).toMatchObject([{ activity: 'unreachable', reason: 'big: no route' }]);
    expect([fleet.needs(), isSettled(fleet.run())]).toEqual([[], false]);

    fleet.wait(1000);
    expect([fleet.needs(), isSettled(fleet.run())]).toEqual([['unreachable a'], true]);
    expect(fleet.unit('a').attempts).toMatchObject([{ end: null }]);
    fleet.link('big', 'up');
    expect(fleet.needs()).toEqual([]);
  });

  test('stop closes the pane only once its host is back', () => {
    const fleet = farm({ big: ssh(1), ...NOT_HERE });
    fleet.start('a');
    fleet.link('big', 'down');
    fleet.command('stop');
    fleet.feed({ type: 'closure', attempt: 'a.builder.1', survivors: [] });
    expect(fleet.placed()).toEqual({ a: 'big' });

    fleet.link('big', 'up');
    expect(fleet.unit('a')).toMatchObject({ state: 'stopped', rest: 'interrupted' });
  });

  test('a worktree that a launch may have made here is salvaged before its unit moves, even by the next run', () => {
    const fleet = farm({ big: ssh(1) }, { up: [] });
    fleet.add('a');
    fleet.dispatch('a');
    fleet.feed({ type: 'start-chosen', attempt: 'a.builder.1', startSha: fleet.run().baseSha, author: null });
    fleet.command('stop');
    fleet.nextRun();

    fleet.link('big', 'up');
    fleet.command('edit', { unit: 'a', host: 'big' });
    fleet.dispatch('a');
    expect(fleet.due('salvage')).toMatchObject([{ leftover: { host: 'local', unit: 'a' } }]);
  });

  test('what is given up goes on elsewhere, counts for nothing, and is salvaged even by the next run', () => {
    const fleet = farm({ big: ssh(1), small: ssh(1), ...NOT_HERE });
    fleet.start('a');
    expect(() => fleet.command('give-up', { unit: 'a' })).toThrow('Nothing of a is out of reach');
    fleet.link('big', 'down');
    fleet.command('give-up', { host: 'big' });
    fleet.feed({
      type: 'reported',
      attempt: 'a.builder.1',
      report: { kind: 'done', sha: 'late', claims: [] },
    });

    expect(fleet.placed()).toEqual({ a: 'small' });
    expect(fleet.unit('a')).toMatchObject({ state: 'building', head: null, spent: { deaths: 0 } });
    expect(fleet.view().hosts[0]).toMatchObject({ state: 'unreachable', panes: { live: 1 } });

    fleet.command('stop');
    fleet.nextRun();
    expect(fleet.unit('a').host).toBe('small');
    expect(fleet.due('salvage')).toEqual([]);
    fleet.link('big', 'up');
    const [{ leftover }] = fleet.due('salvage');
    fleet.feed({ type: 'salvaged', id: leftover.id, ref: `refs/panefleet/salvage/${leftover.id}` });
    expect(fleet.ledger.at(-1)).toContain('saved as refs/panefleet/salvage/first/a.builder.1');
    expect(fleet.view().hosts[0].panes.live).toBe(0);
  });

  test('a host that leaves the config is out of reach, with all that is on it', () => {
    const fleet = farm({ big: ssh(1), ...NOT_HERE });
    fleet.start('a');
    fleet.configure({});

    expect(fleet.view().hosts).toMatchObject([{ name: 'big', kind: 'removed' }]);
    expect(fleet.note('a')).toContain('no longer among the hosts');
    fleet.command('give-up', { unit: 'a' });
    expect(fleet.placed()).toEqual({ a: 'local' });
  });
});

describe('a pool', () => {
  const POOL = { pool: { nomad: {}, panes: 9 }, ...NOT_HERE };
  const tell = (fleet, n, state, why) =>
    fleet.feed({ type: 'link-seen', attempt: `a.builder.${n}`, link: { state, why } });

  test('a pending job says why, and in the end calls for a person', () => {
    const fleet = farm(POOL);
    fleet.start('a');
    tell(fleet, 1, 'pending', 'memory exhausted on 2 nodes');

    expect(fleet.note('a')).toBe('pool: memory exhausted on 2 nodes');
    fleet.wait(10);
    expect(fleet.needs()).toEqual(['unreachable a']);
  });

  test('a job that is gone is replaced at once, but not for ever', () => {
    const fleet = farm(POOL);
    fleet.start('a');
    tell(fleet, 1, 'gone', 'node lost');
    tell(fleet, 2, 'gone', 'node lost');
    expect(fleet.unit('a')).toMatchObject({ state: 'building', spent: { deaths: 0 } });

    tell(fleet, 3, 'gone', 'node lost');
    expect(fleet.unit('a').park.why).toBe('its job was lost 3 times running: node lost');
    expect(fleet.placed()).toEqual({});
  });

  test('a worktree ends with its job, and the conversation goes on in the pool', () => {
    const fleet = farm(POOL);
    fleet.start('a');
    fleet.report('a', { kind: 'hook', reason: '', conversation: 'c' });
    fleet.build('a');
    expect(fleet.unit('a').worktree).toBe('retired');

    fleet.command('reply', { unit: 'a', text: 'More' });
    expect(fleet.unit('a').attempts.at(-1)).toMatchObject({ host: 'pool', resumes: 'a.builder.1' });
  });
});
