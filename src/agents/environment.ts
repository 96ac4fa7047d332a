import type { Env } from '../core/words.ts';
import type { Agent } from './adapter.ts';
import { isCredential, reachesModel } from './credentials.ts';

const NEVER_PASSED = [
  // With these, an agent's `tmux kill-server` would end the fleet or the user's own sessions.
  /^TMUX(_PANE)?$/,
  /^PANEFLEET/,
  // Set by a git hook or alias, they would point the agent's git at the user's checkout.
  /^GIT_(DIR|COMMON_DIR|(IMPLICIT_)?WORK_TREE|INDEX_FILE|PREFIX|NAMESPACE|(GRAFT|SHALLOW)_FILE|QUARANTINE_PATH)$/,
  /^GIT_(OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES)$/,
  // How agent CLIs mark their children: one that sees them takes itself for a nested helper.
  /^(CLAUDECODE|CLAUDE_(PID|PROJECT_DIR|ENV_FILE|EFFORT))$/,
  /^CLAUDE_CODE_(ENTRYPOINT|SSE_PORT|EXECPATH|SESSION_(ID|ATTENDED)|(CHILD|MESSAGING|STARTER)_\w+)$/,
  /^CODEX_(SANDBOX\w*|(THREAD|SESSION|TOOL_CALL)_ID|CI)$/,
  /^GEMINI_CLI(_(NO_RELAUNCH|NESTED_SESSION|IN_SHELL|ACTIVE_APPROVAL_MODE))?$/,
  /^(OPENCODE(_PID)?|AI_AGENT)$/,
  /^COPILOT_(CLI(_BINARY_VERSION|_RESOLVED_DIST_DIR)?|AGENT_SESSION_ID|LOADER_PID)$/,
  /^PI_(CODING_AGENT|SESSION_(ID|FILE)|PROVIDER|MODEL|REASONING_LEVEL)$/,
  // A pane is not in the editor's terminal, and a CLI that thinks so offers to connect to the editor.
  /^(TERM_PROGRAM(_VERSION)?|TERMINAL_EMULATOR|ZED_SESSION_ID|XCODE_VERSION_ACTUAL|GEMINI_CLI_IDE_\w+)$/,
];

/** The client's environment as a pane gets it; with no agent, as checks and setup get it. */
export function paneEnvironment(client: Env, passEnv: string[], agent?: Agent): Env {
  const withheld = new Set(withheldFrom(client, passEnv, agent));
  const passes = (name: string) => !withheld.has(name) && !NEVER_PASSED.some((pattern) => pattern.test(name));
  return Object.fromEntries(Object.entries(client).filter(([name]) => passes(name)));
}

/** The names of the credentials that it does not get. */
export function withheldFrom(client: Env, passEnv: string[], agent?: Agent): string[] {
  const credentials = Object.entries(client).flatMap(([name, value]) =>
    isCredential(name, value) && !passEnv.includes(name) ? name : [],
  );
  if (!agent || credentials.length === 0) return credentials;
  const { adapter, args, program } = agent;
  const clouds = adapter.clouds(client, args);
  const settings = JSON.stringify([args, adapter.providers?.(client)]);
  return credentials.filter((name) => !reachesModel(name, program, clouds, settings));
}
