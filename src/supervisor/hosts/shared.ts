import type { Run } from '../../core/state.ts';
import type { Owner } from '../../workplace/places.ts';
import type { Base } from '../context.ts';

/** The attempts whose things a host has to keep: the live ones, and those that are still to be salvaged. */
export const keptOn = ({ id, live, hosts }: Run, name: string): { run: string; key: string }[] => [
  ...[...live.values()].flatMap(({ host, key }) => (host === name ? { run: id, key } : [])),
  ...[...hosts.leftovers.values()].flatMap(({ host, run, attempt }) =>
    host === name && attempt ? { run, key: attempt.key } : [],
  ),
];

export const ownerFor = ({ settings, store }: Base): Owner => ({
  config: settings.config,
  env: settings.env,
  note: (text) => store.insist({ type: 'noted', unit: null, text }),
});
