import type { Link } from './events.ts';

export type HostInput =
  /** `up` comes last, once its panes are adopted and what they reported meanwhile has been fed. */
  | { type: 'host-seen'; host: string; link: Link }
  /** Of one attempt in a pool. With `gone`, Nomad has said that its allocation no longer runs. */
  | { type: 'link-seen'; attempt: string; link: Link | { state: 'gone'; why: string } }
  /** `ref` holds what the leftover had that its unit's branch lacks, if anything. */
  | { type: 'salvaged'; id: string; ref: string | null }
  | { type: 'salvage-failed'; id: string; why: string };
