import type { HostPolicy } from './names.ts';

export type HostView = {
  name: string;
  /** A `removed` host is no longer in the config, and still has something of the run. */
  kind: HostPolicy['kind'] | 'removed';
  state: 'up' | 'connecting' | 'unreachable';
  /** Why it is not up, and since when. */
  why: string | null;
  since: number | null;
  platform: string | null;
  /** An attempt that was given up counts here until it is salvaged, though not against the WIP cap. */
  panes: { cap: number; live: number };
  checks: { cap: number | null; live: number };
  /** The refs that work which was given up there will be saved as. */
  unsalvaged: string[];
};
