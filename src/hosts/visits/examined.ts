import { extendTrust } from '../../agents/trust.ts';
import type { Env } from '../../core/words.ts';
import { examineAgents } from '../../doctor/agents.ts';
import { type Finding, finding } from '../../doctor/finding.ts';
import { describeSandbox } from '../../doctor/sandbox.ts';
import { checkGit } from '../../git/version.ts';
import { checkTmux } from '../../panes/client.ts';
import type { FleetPaths } from '../../storage/paths.ts';
import type { Given } from '../requests.ts';
import { GREETING, readLineFrom } from '../wire.ts';

/** `agents` are those that would run there, and `trusted` those of them that trust the person's own checkout. */
export type Examination = Given & { agents: string[]; trusted: string[] };

/** Answers `doctor` on a host, by the same looks as it takes at home. It starts nothing, and disturbs no link. */
export async function beExamined({ root }: FleetPaths): Promise<void> {
  console.log(`\n${GREETING} ready`);
  const { config, env, agents, trusted }: Examination = JSON.parse((await readLineFrom(process.stdin)) ?? '');
  Object.assign(process.env, env);
  // The look at its trust tells of a failure.
  for (const agent of trusted)
    await extendTrust(agent, { config, env: process.env as Env }, root).catch(() => {});
  const isUsed = ({ name }: Finding) => agents.some((agent) => name.endsWith(` ${agent}`));
  const findings = await Promise.all([
    finding('Node', () => `${process.versions.node} on ${process.platform}-${process.arch}`),
    finding('git', checkGit),
    finding('tmux', checkTmux),
    finding('sandbox', () => describeSandbox(config), 'note'),
    examineAgents(config, root).then((all) => all.filter(isUsed)),
  ]);
  process.stdout.write(`${JSON.stringify(findings.flat())}\n`, () => process.exit(0));
}
