import type { Config } from '../core/config.ts';
import { badInput } from '../core/problem.ts';
import { BUILT_IN_AGENTS, type BuiltInAgent } from '../core/words.ts';
import { findProgram } from '../files/find-program.ts';
import type { Adapter, Agent } from './adapter.ts';
import { claude } from './claude.ts';
import { codex } from './codex.ts';
import { commandAdapter } from './command.ts';
import { copilot } from './copilot.ts';
import { gemini } from './gemini.ts';
import { opencode } from './opencode.ts';
import { pi } from './pi.ts';
import { compileRule } from './screen/rule.ts';

const ADAPTERS: Record<BuiltInAgent, Adapter> = { claude, codex, gemini, opencode, copilot, pi };

/** The agent of that name, with its rules compiled: resolve once and keep it. */
export function resolveAgent(name: string, { agents }: Pick<Config, 'agents'>): Agent {
  const entry = Object.hasOwn(agents, name) ? agents[name] : undefined;
  const builtIn = entry?.use ?? BUILT_IN_AGENTS.find((known) => known === name);
  const agent = (program: string, args: string[], adapter: Adapter): Agent => ({
    name,
    program,
    args,
    adapter,
    rules: [...(entry?.rules.map(compileRule) ?? []), ...adapter.rules],
    hasStopHook: adapter.hasStopHook(args),
  });

  if (entry?.command) {
    const [program = '', ...args] = [...entry.command, ...entry.args];
    // A command that runs a known CLI, perhaps through a wrapper, still shows that CLI's screen.
    const shown = BUILT_IN_AGENTS.find((known) => entry.command?.some((word) => isProgram(word, known)));
    return agent(program, args, commandAdapter(program, shown && ADAPTERS[shown]));
  }
  if (builtIn) return agent(builtIn, entry?.args ?? [], ADAPTERS[builtIn]);
  if (entry) {
    throw badInput(
      `The agent "${name}" does not say what to run.\nGive it "use" or "command" in panefleet.json.`,
    );
  }
  const known = agentNames({ agents }).join(', ');
  throw badInput(
    `There is no agent "${name}".\nChoose one of ${known}, or add it to "agents" in panefleet.json.`,
  );
}

export const agentNames = ({ agents }: Pick<Config, 'agents'>): string[] => [
  ...new Set([...BUILT_IN_AGENTS, ...Object.keys(agents)]),
];

/** The first built-in agent that is installed. */
export const defaultBuilder = (path: string | undefined): BuiltInAgent | null =>
  BUILT_IN_AGENTS.find((name) => findProgram(name, path)) ?? null;

const isProgram = (word: string, name: string): boolean => word === name || word.endsWith(`/${name}`);
