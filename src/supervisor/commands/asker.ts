import type { PreparedCommand } from '../../core/inputs.ts';
import type { Env } from '../../core/words.ts';
import type { Reply } from '../../protocol/messages.ts';

/** `about` are the units that the reply shows, where the command did not name them. */
export type Said = Omit<Reply, 'units'> & { about?: string[] };

/** Who asks, from where, the command's id, and the way to put their command to the rules. */
export type Asker = { by: string; cwd: string; env: Env; id: string; put(command: PreparedCommand): void };

export const done = (message: string): Said => ({ status: 0, message });
