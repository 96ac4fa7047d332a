import { existsSync } from 'node:fs';
import { defaultBuilder, resolveAgent } from '../../agents/resolve.ts';
import { configFile, readConfig } from '../../config/read.ts';
import { lineOf } from '../../core/check-lines.ts';
import type { SavedConfig } from '../../core/config.ts';
import { configSchema } from '../../core/config.ts';
import { failed } from '../../core/problem.ts';
import { describeFound, NO_LINES, withLines } from '../../core/project.ts';
import { BUILT_IN_AGENTS } from '../../core/words.ts';
import { findProgram } from '../../files/find-program.ts';
import { linesAt } from '../../git/project.ts';
import { type Finding, finding } from './finding.ts';
import { describeSandbox } from './sandbox.ts';

/** panefleet.json and the agents. Outside a repository, the agents that the defaults would use. */
export async function examineConfig(root: string | undefined): Promise<Finding[]> {
  if (root === undefined) return examineAgents(configSchema.parse({}));
  const file = await finding('config', () => {
    const { delivery } = readConfig(root);
    return `${existsSync(configFile(root)) ? configFile(root) : 'no panefleet.json, so the defaults'}, delivery ${delivery}`;
  });
  // Which agents it asks for cannot be told.
  if (file.result === 'fail') return [file];
  const config = readConfig(root);
  return [
    file,
    await finding('checks', () => checksOf(config, root), 'note'),
    ...(await examineAgents(config, root)),
  ];
}

async function checksOf(saved: SavedConfig, root: string): Promise<string> {
  if (saved.checks?.length) return saved.checks.map(lineOf).join('; ');
  const config = withLines(saved, await linesAt(root, 'HEAD').catch(() => NO_LINES));
  if (config.checks.length > 0) return describeFound(config);
  throw failed(
    'There are none, so all work is unchecked.\nAdd them to panefleet.json: { "checks": ["npm test"] }',
  );
}

function examineAgents(config: SavedConfig, root?: string): Promise<Finding[]> {
  const builder = config.builder ?? defaultBuilder(process.env.PATH);
  const needed = [builder, config.triager, ...config.reviewers].filter((name) => typeof name === 'string');
  const own = Object.keys(config.agents);
  function builderName(): string {
    if (builder) return builder;
    throw failed(
      `None of ${BUILT_IN_AGENTS.join(', ')} is on PATH.\nInstall one, or name an agent of your own as "builder" in panefleet.json.`,
    );
  }
  return Promise.all([
    // With agents of their own, a person can name one for each unit.
    finding('builder', builderName, own.length > 0 ? 'note' : 'fail'),
    finding('sandbox', () => describeSandbox(config), 'note'),
    ...[...new Set([...needed, ...own, ...BUILT_IN_AGENTS])].map((name) =>
      finding(`agent ${name}`, () => programOf(name, config, root), needed.includes(name) ? 'fail' : 'note'),
    ),
  ]);
}

function programOf(name: string, config: SavedConfig, root?: string): string {
  const { program } = resolveAgent(name, config);
  const path = findProgram(program, process.env.PATH, root);
  if (path) return path;
  throw failed(
    `${program} is not ${program.includes('/') ? 'an executable file' : 'on PATH'}. To use this agent, install it.`,
  );
}
