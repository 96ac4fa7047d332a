import { existsSync } from 'node:fs';
import { baseConfig, configFile, readConfig, readUserConfig, userConfigFile } from '../../config/read.ts';
import { lineOf } from '../../core/check-lines.ts';
import type { SavedConfig } from '../../core/config.ts';
import { LOCAL } from '../../core/hosts/names.ts';
import { failed } from '../../core/problem.ts';
import { describeFound, NO_LINES, withLines } from '../../core/project.ts';
import { examineAgents } from '../../doctor/agents.ts';
import { type Finding, finding } from '../../doctor/finding.ts';
import { describeSandbox } from '../../doctor/sandbox.ts';
import { linesAt } from '../../git/project.ts';
import { describePrices } from './prices.ts';

/** panefleet.json and the agents. Outside a repository, the agents that the defaults would use. */
export async function examineConfig(root: string | undefined): Promise<Finding[]> {
  const users = existsSync(userConfigFile()) ? [await finding('your config', describeUserConfig)] : [];
  if (users[0]?.result === 'fail') return users;
  if (root === undefined) return [...users, ...(await examineWorkers(baseConfig()))];
  const file = await finding('config', () => {
    const { delivery } = readConfig(root);
    return `${existsSync(configFile(root)) ? configFile(root) : 'no panefleet.json, so the defaults'}, delivery ${delivery}`;
  });
  // Which agents it asks for cannot be told.
  if (file.result === 'fail') return [file];
  const config = readConfig(root);
  return [
    ...users,
    file,
    await finding('checks', () => checksOf(config, root), 'note'),
    ...(await examineWorkers(config, root)),
    ...(Object.keys(config.prices).length > 0 ? [await finding('prices', () => describePrices(config))] : []),
  ];
}

function describeUserConfig(): string {
  const { maxPanes } = readUserConfig();
  return userConfigFile() + (maxPanes === null ? '' : `, at most ${maxPanes} panes over all fleets`);
}

async function checksOf(saved: SavedConfig, root: string): Promise<string> {
  if (saved.checks?.length) return saved.checks.map(lineOf).join('; ');
  const config = withLines(saved, await linesAt(root, 'HEAD').catch(() => NO_LINES));
  if (config.checks.length > 0) return describeFound(config);
  throw failed(
    'There are none, so all work is unchecked.\nAdd them to panefleet.json: { "checks": ["npm test"] }',
  );
}

async function examineWorkers(config: SavedConfig, root?: string): Promise<Finding[]> {
  const agents = await examineAgents(config, root);
  // With no panes, this machine can do without them.
  const isNeeded = config.hosts?.[LOCAL]?.panes !== 0;
  return [
    await finding('sandbox', () => describeSandbox(config), 'note'),
    ...agents.map((each): Finding => (isNeeded || each.result === 'ok' ? each : { ...each, result: 'note' })),
  ];
}
