import { delimiter, dirname } from 'node:path';
import { resolveAgent } from '../agents/resolve.ts';
import { environmentFor, placesOf } from '../checks/own-checkout.ts';
import { findProgram } from '../files/find-program.ts';
import type { FleetPaths } from '../storage/paths.ts';
import type { Setting } from './interface.ts';

/** An attempt tests its own work, as the checks will. Its agent may be installed in the user's checkout all the same. */
export function settingIn(paths: FleetPaths, checkout: string, setting: Setting, agent?: string): Setting {
  const env = environmentFor(setting.env, placesOf(paths, checkout));
  const program = agent && resolveAgent(agent, setting.config).program;
  const lost =
    program && !findProgram(program, env.PATH, checkout) && findProgram(program, setting.env.PATH, checkout);
  return { ...setting, env: lost ? { ...env, PATH: [env.PATH, dirname(lost)].join(delimiter) } : env };
}
