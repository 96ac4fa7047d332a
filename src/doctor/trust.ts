import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { copilotSettings } from '../agents/copilot.ts';
import { trustOf, userSettings } from '../agents/gemini.ts';
import { piFile, piTrust } from '../agents/pi.ts';
import { hasFlag } from '../agents/settings.ts';
import { textAt, textsAt, valueAt } from '../agents/table.ts';
import { isWithin } from '../core/paths.ts';
import type { BuiltInAgent } from '../core/words.ts';
import { realPath } from '../git/layout.ts';
import { claudeState, codexConfig, type Place } from './places.ts';

/** pi asks only about a project that has one of these. */
const PI_RESOURCES = [
  ...[
    'settings.json',
    'mcp.json',
    'extensions',
    'skills',
    'prompts',
    'themes',
    'SYSTEM.md',
    'APPEND_SYSTEM.md',
  ].map((name) => `.pi/${name}`),
  '.agents/skills',
];

/** Whether a CLI would start in a worktree of the repository without asking for trust. */
export const TRUSTS: Record<BuiltInAgent, (place: Place) => boolean> = {
  claude: ({ env, root }) => valueAt(claudeState(env), 'projects', root, 'hasTrustDialogAccepted') === true,
  codex: ({ env, root }) => textAt(codexConfig(env).config, 'projects', root, 'trust_level') !== undefined,
  gemini: ({ env, args, root }) =>
    env.GEMINI_CLI_TRUST_WORKSPACE === 'true' ||
    hasFlag(args, '--skip-trust') ||
    valueAt(userSettings(env), 'security', 'folderTrust', 'enabled') === false ||
    trustOf(root, env) === true,
  opencode: () => true,
  copilot: ({ env, root }) =>
    env.COPILOT_ALLOW_ALL === 'true' ||
    textsAt(copilotSettings(env), 'trustedFolders').some((folder) => isWithin(root, realPath(folder))),
  pi: ({ env, args, root }) =>
    !PI_RESOURCES.some((path) => existsSync(join(root, path))) ||
    hasFlag(args, '--approve', '-a', '--no-approve', '-na') ||
    piTrust(root, env) !== undefined ||
    (piFile(env, 'settings.json').defaultProjectTrust ?? 'ask') !== 'ask',
};
