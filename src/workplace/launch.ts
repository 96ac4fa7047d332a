import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  accountOf,
  agentEnvironment,
  requireReferences,
  underAccount,
  withModel,
} from '../agents/account.ts';
import type { Agent } from '../agents/adapter.ts';
import { learnEntries } from '../agents/entry-secrets.ts';
import { paneEnvironment } from '../agents/environment.ts';
import { launchAgent } from '../agents/launch.ts';
import { resolveAgent } from '../agents/resolve.ts';
import { slotEnv } from '../checks/slots.ts';
import { failed } from '../core/problem.ts';
import { sandboxNote } from '../core/sandbox/explain.ts';
import type { Env } from '../core/words.ts';
import { findProgram } from '../files/find-program.ts';
import { checkCopySources } from '../git/copies.ts';
import { ignoringSetup } from '../git/setup-changes.ts';
import { confineGit } from '../git/wall/confine.ts';
import { withInclude } from '../git/wall/include.ts';
import { launchPane } from '../panes/launch.ts';
import { MARKER } from '../panes/processes.ts';
import { writePresence } from '../protocol/attempt-folder.ts';
import type { FleetPaths } from '../storage/paths.ts';
import { prepareFolder, writeAnswers } from './folder.ts';
import { bringInstructions } from './instructions.ts';
import type { LaunchSpec, Setting } from './interface.ts';
import { folderOf, type Machine } from './places.ts';
import { agentPolicy } from './sandbox.ts';

export function requireReady(paths: FleetPaths, name: string, { config, env }: Setting): void {
  const agent = resolveAgent(name, config);
  requireReferences(config, name, env);
  // A program inside the checkout can be looked for only once that exists.
  if (!/^[^/].*\//.test(agent.program)) requireProgram(agent, agentEnvironment(config, name, env));
  checkCopySources(paths, config.copy);
}

export async function launch({ paths, tmux }: Machine, spec: LaunchSpec, setting: Setting) {
  const { config } = setting;
  const { key, marker, brief, answers } = spec;
  const { role, checkout } = brief;
  const cwd = [join(checkout, paths.folder)].find(existsSync) ?? checkout;
  const agent = withModel(config, resolveAgent(spec.agent, config), spec.model);
  const entered = agentEnvironment(config, agent.name, setting.env);
  learnEntries(config, setting.env);
  const account = { ...accountOf(agent, entered, paths.root), ...spec.account };
  const given = underAccount(entered, account);
  const passed = [...config.passEnv, ...Object.keys(config.agents[agent.name]?.env ?? {})];
  requireProgram(agent, given, cwd);

  const folder = folderOf(paths, spec);
  prepareFolder(folder, { ...brief, copied: config.copy, journal: paths.journal(spec.run) }, spec.prompt);
  if (answers.length > 0) writeAnswers(folder, answers);
  writePresence(folder, { autopilot: spec.autopilot, attached: false });
  await bringInstructions(paths, checkout, agent.adapter);
  const env = {
    ...withInclude(await confineGit(paths, brief, paneEnvironment(given, passed, agent)), folder.fence),
    PANEFLEET: folder.command,
    [MARKER]: marker,
    ...(await slotEnv(paths, checkout, brief.unit)),
    PANEFLEET_ROLE: role,
    PANEFLEET_ATTEMPT: String(brief.attempt),
    PANEFLEET_PROMPT_FILE: folder.prompt,
  };
  Object.assign(env, await ignoringSetup(checkout, env));
  const sandbox = await agentPolicy(paths, spec, setting, given);
  const task = sandbox ? `${spec.prompt}\n${sandboxNote(sandbox.hosts ?? [])}` : spec.prompt;
  if (sandbox) writeFileSync(folder.prompt, task);
  const isFound = spec.resume && (await agent.adapter.hasConversation?.(spec.resume, { env, checkout: cwd }));
  const resume = isFound ? spec.resume : null;
  const prompt = resume ? spec.message : task;
  const places = { root: paths.root, commonDir: paths.commonDir, folder, checkout: cwd, top: checkout };
  const {
    argv,
    env: own,
    conversation,
  } = launchAgent(agent, { ...places, role, config, prompt, env, sandbox, resume });
  const pane = await launchPane(tmux, { key, marker, cwd, argv, env: { ...env, ...own } });
  return { pane: { ...pane, marker }, conversation, account };
}

function requireProgram({ name, program }: Agent, env: Env, cwd?: string): void {
  if (findProgram(program, env.PATH ?? '/usr/bin:/bin', cwd)) return;
  throw failed(`the agent ${name} runs ${program}, which is not on PATH or cannot be run`);
}
