import { createHash } from 'node:crypto';

/** So high that it would limit nothing, if Linux still enforced it. */
const LEAST_STAMP_KB = 2 ** 42;

/**
 * A marker as a number, to be a pane's soft limit on resident memory. Linux ignores that limit, hands it down
 * to every descendant and shows it to anyone: so it marks what clears or hides its environment, as ssh-agent does.
 */
export const stampOf = (marker: string): number => LEAST_STAMP_KB + digestOf(marker).readUIntBE(0, 5);

export const stampLine = (marker: string): string =>
  process.platform === 'linux' ? `ulimit -S -m ${stampOf(marker)} 2>/dev/null\n` : '';

/** A pane's TMUX_TMPDIR, so that a tmux that it starts is never the user's. A socket's path must be short. */
export const tmuxFolderOf = (marker: string): string =>
  `/tmp/panefleet-tmux-${digestOf(marker).toString('hex', 0, 8)}`;

const digestOf = (marker: string): Buffer => createHash('sha256').update(marker).digest();
