import { appendFileSync, existsSync, mkdirSync, realpathSync, rmdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parse as parseToml } from 'smol-toml';
import type { Config } from '../core/config.ts';
import type { Env } from '../core/words.ts';
import { textOf } from '../files/if-there.ts';
import { PRIVATE, replaceFile } from '../files/replace.ts';
import { agentEnvironment } from './account.ts';
import { resolveAgent } from './resolve.ts';
import { homeOf, readSettings } from './settings.ts';
import { tableAt, textAt, valueAt } from './table.ts';

// Claude Code and Codex keep a person's trust by the exact path of a repository, which is another on each host and in
// each job of a pool. The other CLIs take the trust of a folder above it.

type Given = { config: Config; env: Env };

/** Whether the person has told that agent's CLI to trust one of these folders. */
export function isTrustedBy(name: string, given: Given, roots: string[]): boolean {
  const found = recordOf(name, given);
  return Boolean(found && roots.some((root) => found.record.has(found.file, root)));
}

/** Puts the answer that the person gave for their own checkout on record for a copy of it. */
export async function extendTrust(name: string, given: Given, root: string): Promise<void> {
  const found = recordOf(name, given);
  if (found && !found.record.has(found.file, root)) await found.record.add(found.file, root);
}

export const claudeStateFile = (env: Env): string =>
  join(env.CLAUDE_CONFIG_DIR || homeOf(env), '.claude.json');

export const codexConfigFile = (env: Env): string =>
  join(env.CODEX_HOME || join(homeOf(env), '.codex'), 'config.toml');

type TrustRecord = {
  file(env: Env): string;
  has(file: string, root: string): boolean;
  /** Throws, and changes nothing, if the file cannot be understood. */
  add(file: string, root: string): Promise<void>;
};

const claude: TrustRecord = {
  file: claudeStateFile,
  has: (file, root) => valueAt(readSettings(file), 'projects', root, 'hasTrustDialogAccepted') === true,
  async add(file, root) {
    // Without the file it has never been started, and has more than trust to ask about.
    if (!existsSync(file)) return;
    await withClaudesLock(file, () => {
      const state = tableAt(JSON.parse(textOf(file)));
      const project = { ...tableAt(state, 'projects', root), hasTrustDialogAccepted: true };
      const projects = { ...tableAt(state, 'projects'), [root]: project };
      replaceFile(realpathSync(file), JSON.stringify({ ...state, projects }, null, 2), { flush: 'file' });
    });
  },
};

const codex: TrustRecord = {
  file: codexConfigFile,
  has: (file, root) => textAt(readSettings(file), 'projects', root, 'trust_level') === 'trusted',
  async add(file, root) {
    // A no that was given there stands.
    if (valueAt(readSettings(file), 'projects', root) !== undefined) return;
    const entry = `\n[projects.${JSON.stringify(root)}]\ntrust_level = "trusted"\n`;
    parseToml(textOf(file) + entry);
    mkdirSync(dirname(file), { recursive: true, mode: PRIVATE.folderMode });
    appendFileSync(file, entry, { mode: PRIVATE.mode });
  },
};

const RECORDS = new Map(Object.entries({ claude, codex }));

function recordOf(name: string, { config, env }: Given) {
  const record = RECORDS.get(resolveAgent(name, config).program);
  return record && { record, file: record.file(agentEnvironment(config, name, env)) };
}

const LOCK_TRIES = 100;

/** Each running Claude Code rewrites the whole file, and holds this folder while it does. */
async function withClaudesLock(file: string, write: () => void): Promise<void> {
  const lock = `${file}.lock`;
  for (let tries = 1; ; tries++) {
    try {
      mkdirSync(lock);
      break;
    } catch (error) {
      if (tries === LOCK_TRIES) throw error;
      await sleep(50);
    }
  }
  try {
    write();
  } finally {
    rmdirSync(lock);
  }
}
