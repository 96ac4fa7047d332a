import * as z from 'zod';
import { defaultBuilder } from '../../agents/resolve.ts';
import { isTrustedBy } from '../../agents/trust.ts';
import type { SavedConfig } from '../../core/config.ts';
import type { HostSettings } from '../../core/hosts/settings.ts';
import { failed, messageOf } from '../../core/problem.ts';
import { NO_LINES, withLines } from '../../core/project.ts';
import { plainText, shellQuote } from '../../core/text.ts';
import type { Env } from '../../core/words.ts';
import type { Finding } from '../../doctor/finding.ts';
import { dial } from '../../hosts/link/dial.ts';
import { sshReach } from '../../hosts/ssh.ts';
import { travelling } from '../../hosts/travelling.ts';
import type { Examination } from '../../hosts/visits/examined.ts';
import { readLineFrom } from '../../hosts/wire.ts';
import type { FleetPaths } from '../../storage/paths.ts';

const PATIENCE_MS = 45_000;

const shown = z.string().transform((text) => plainText(text).slice(0, 2000));
const findingsSchema = z.array(
  z.object({ name: shown, result: z.enum(['ok', 'note', 'fail']), detail: shown }),
);

/** Reaches an SSH host as a run would, by the run's connection if it has one, and has it look at itself. */
export async function examineMachine(
  paths: FleetPaths,
  name: string,
  host: HostSettings,
  config: SavedConfig,
): Promise<Finding[]> {
  const ssh = host.ssh ?? name;
  const login = ['ssh', ssh]
    .flat()
    .map((word) => (/^[\w@%=:,./+-]+$/.test(word) ? word : shellQuote(word)))
    .join(' ');
  const reach = sshReach(paths, name, ssh, () => process.env as Env);
  const patience = AbortSignal.timeout(PATIENCE_MS);
  try {
    const { child, ended, hangUp } = await dial({ paths, name, reach }, 'examine', patience);
    child.stdin.write(`${JSON.stringify(examinationOf(paths, config, host))}\n`);
    const line = await readLineFrom(child.stdout);
    hangUp();
    if (line === null) throw failed(await ended);
    const findings = findingsSchema.parse(JSON.parse(line));
    return [
      { name: 'reach', result: 'ok', detail: login },
      ...findings.map((each) =>
        each.result === 'fail' ? { ...each, detail: `${each.detail}\nDo that on the host: ${login}` } : each,
      ),
    ];
  } catch (error) {
    const why = patience.aborted ? `It did not answer within ${PATIENCE_MS / 1000} s.` : messageOf(error);
    return [faultOf(why, login)];
  }
}

function examinationOf(
  paths: FleetPaths,
  saved: SavedConfig,
  { panes, secrets = false }: HostSettings,
): Examination {
  const config = {
    ...withLines(saved, NO_LINES),
    builder: saved.builder ?? defaultBuilder(process.env.PATH) ?? undefined,
  };
  const { builder, triager, planner, reviewers } = config;
  const named = [builder, triager, planner, ...reviewers, ...Object.keys(config.agents)].flatMap((name) =>
    typeof name === 'string' ? [name, config.agents[name]?.fallback ?? name] : [],
  );
  const agents = panes === 0 ? [] : [...new Set(named)];
  const given = { config, env: process.env as Env };
  const env = Object.assign({}, ...agents.map((agent) => travelling(given, secrets, agent).env));
  const trusted = agents.filter((agent) => isTrustedBy(agent, given, [paths.main, paths.root]));
  return { config: travelling(given, secrets).config, env, agents, trusted };
}

function faultOf(why: string, login: string): Finding {
  const fault = (name: string, mend: string): Finding => ({
    name,
    result: 'fail',
    detail: `${why}\n${mend}`,
  });
  if (/host key/i.test(why))
    return fault(
      'host key',
      `Its key is not known, or has changed. To see it, and accept it if it is right: ${login}`,
    );
  if (/Permission denied|authentication failures/.test(why))
    return fault(
      'reach',
      `Nobody is there to type a password. Give the host your key with ssh-copy-id, and load it with ssh-add.`,
    );
  if (/Install Node/.test(why)) return fault('Node', `Do that on the host: ${login}`);
  return fault('reach', `This has to work with no question asked: ${login} true`);
}
