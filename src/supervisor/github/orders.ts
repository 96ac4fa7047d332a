import type { CommandOf } from '../../core/commands.ts';
import { refused } from '../../core/problem.ts';
import type { Campaign } from '../campaign.ts';
import type { Host } from '../context.ts';
import type { Base, Init } from '../orders/init.ts';
import type { Asker, Said } from '../orders/obey.ts';

/** BASE for a new run under pr or contribute delivery. */
export async function remoteBase(_host: Host, _init: Init): Promise<Base> {
  throw refused('Only local delivery is available.');
}

export async function obeyGithub(
  _campaign: Campaign,
  command: CommandOf<'import' | 'freeze' | 'merge'>,
  asker: Asker,
): Promise<Said> {
  asker.order(command);
  return { status: 0, message: 'Done.' };
}
