import * as z from 'zod';

// What is known of the usual installs of npm, pnpm, yarn and bun, so that they need no `inputs` and `outputs`.

/** Options that name no file and no other folder. */
const OPTION =
  '--(frozen-lockfile|pure-lockfile|immutable(-cache)?|(prefer-)?offline|ignore-(scripts|engines)|no-(audit|fund|progress|optional)|silent|quiet|non-interactive|legacy-peer-deps|prod(uction)?|(omit|include|loglevel|reporter|audit|fund|progress)=[\\w-]+)';
const USUAL = new RegExp(
  `^(npm +(ci|clean-install|install|i)|(corepack +)?(pnpm +(install|i)|yarn( +install)?)|bun +(ci|install|i))( +${OPTION})*$`,
);

export const isUsualInstall = (line: string): boolean => USUAL.test(line.trim());

const LOCKS = [
  ...['package-lock.json', 'npm-shrinkwrap.json', 'pnpm-lock.yaml'],
  ...['yarn.lock', 'bun.lock', 'bun.lockb'],
];
const PNPM_HOOKS = ['.pnpmfile.cjs', '.pnpmfile.mjs'];

export const INSTALL_INPUTS = [
  ...LOCKS,
  ...PNPM_HOOKS,
  ...['**/package.json', '**/binding.gyp', '**/.npmrc', 'pnpm-workspace.yaml', 'bunfig.toml', '.gitmodules'],
  ...['**/package.yaml', '**/package.json5'],
  ...['.yarnrc', '.yarnrc.yml', '.yarn/releases', '.yarn/plugins', '**/*.patch', 'patches'],
  // Version managers choose the Node by these.
  ...['.nvmrc', '.node-version', '.tool-versions', 'mise.toml', '.mise.toml'],
  // The install script of Prisma's client reads the project's schema.
  ...['**/*.prisma', '**/prisma.config.*'],
];

export const INSTALL_OUTPUTS = [
  '**/node_modules',
  '.pnp.*',
  '.yarn/cache',
  '.yarn/unplugged',
  '.yarn/install-state.gz',
];

export const INSTALL_VARIABLES = /^(NODE_ENV|CI|(npm_config|pnpm|yarn|bun|corepack)_.*)$/i;

const INSTALL_SCRIPTS = /^((pre|post)?(install|prepare|dependencies)|prepublish|pnpm:devPreinstall)$/;

/** Wherever a dependency on a folder or an archive was asked for, an override included, the lockfile has it. */
const LOCKED_FILE = /(?<![\w/-])(file|portal|exec):\S|"[^"\s:]*\.(tgz|tar\.gz)["#]/;

const manifestSchema = z.looseObject({
  scripts: z.record(z.string(), z.unknown()).default({}),
  bin: z.union([z.string(), z.record(z.string(), z.string())]).default({}),
});

/** The text of each input, by its path. */
type Texts = Map<string, string>;

/** Why the install may depend on more than its inputs, or do more than make its outputs; `null` if it cannot. */
export function whyNotShared(line: string, all: Texts, folder = ''): string | null {
  // A folder with a lockfile is a project of its own, and any other a workspace of the one at the top.
  const prefix = folder && LOCKS.some((lock) => all.has(`${folder}/${lock}`)) ? `${folder}/` : '';
  const texts: Texts = new Map(
    [...all].flatMap(([path, text]) => (path.startsWith(prefix) ? [[path.slice(prefix.length), text]] : [])),
  );
  if (!LOCKS.some((lock) => texts.has(lock))) return 'the project has no lockfile';
  const local = LOCKS.find((lock) => LOCKED_FILE.test(texts.get(lock) ?? ''));
  if (local) return `${local} depends on files of the project`;
  const unread = [...texts.keys()].find((path) => /(^|\/)package\.(yaml|json5)$/.test(path));
  if (unread) return `${unread} may have install scripts`;
  const hooks = PNPM_HOOKS.find((name) => texts.has(name));
  if (hooks) return `it runs ${hooks}`;
  if (/inject-?workspace-?packages/i.test(`${texts.get('.npmrc')} ${texts.get('pnpm-workspace.yaml')}`))
    return "it copies the project's own packages";
  if (texts.has('.gitmodules') && hasWorkspaces(texts)) return 'a workspace may lie in a submodule';
  for (const [path, text] of manifestsIn(texts)) {
    const scripts = readManifest(text)?.scripts;
    if (!scripts) return `${path} cannot be read`;
    if (hasLocalDependency(text)) return `${path} depends on files of the project`;
    if (line.includes('--ignore-scripts')) continue;
    const script = Object.keys(scripts).find((name) => INSTALL_SCRIPTS.test(name));
    if (script) return `${path} has a ${script} script`;
    if (texts.has(path.replace(/package\.json$/, 'binding.gyp'))) return `${path} builds an addon`;
  }
  return null;
}

/** A workspace's program is linked into `.bin` only if its file is there. */
export const workspacePrograms = (texts: Texts): string[] =>
  manifestsIn(texts).flatMap(([path, text]) => {
    const [folder, bin = {}] = [path.replace(/package\.json$/, ''), readManifest(text)?.bin];
    const files = typeof bin === 'string' ? [bin] : Object.values(bin);
    return folder ? files.map((file) => folder + file.replace(/^\.\//, '')) : [];
  });

const hasWorkspaces = (texts: Texts): boolean =>
  texts.has('pnpm-workspace.yaml') || 'workspaces' in (readManifest(texts.get('package.json') ?? '') ?? {});

/** Without workspaces, any other package.json is an example or a fixture. */
function manifestsIn(texts: Texts): [path: string, text: string][] {
  const name = hasWorkspaces(texts) ? /(^|\/)package\.json$/ : /^package\.json$/;
  return [...texts].filter(([path]) => name.test(path));
}

const hasLocalDependency = (text: string): boolean =>
  Object.entries(readManifest(text) ?? {}).some(
    ([key, value]) =>
      /dependencies(Meta)?$|^(overrides|resolutions|pnpm)$/i.test(key) &&
      /"injected"|":"((file|link|portal|exec):|\.{0,2}\/|~\/)/.test(JSON.stringify(value)),
  );

function readManifest(text: string) {
  try {
    return manifestSchema.parse(JSON.parse(text.trimStart()));
  } catch {
    return undefined;
  }
}
