import { join } from 'node:path';
import type { Env } from '../core/words.ts';
import { findProgram } from '../files/find-program.ts';
import { textOf } from '../files/if-there.ts';
import { userFolders } from './home.ts';

const VARIABLES =
  /^(npm_config_(cache|store_dir|devdir)|YARN_(CACHE|GLOBAL)_FOLDER|(BUN_INSTALL|PIP|UV|POETRY)_CACHE_DIR|UV_PYTHON_INSTALL_DIR|GO(MOD)?CACHE|(S?CCACHE|DENO)_DIR|COREPACK_HOME|NUGET_PACKAGES|PUB_CACHE|PLAYWRIGHT_BROWSERS_PATH)$/i;

/** Where the installed tools keep what they download. None of these is on a PATH. */
export function packageCaches(env: Env, root: string): string[] {
  const { home, config, cache, data, cargo, gradle, npmrc } = userFolders(env);
  const mac = process.platform === 'darwin';
  const goFile = textOf(
    env.GOENV || join(mac ? join(home, 'Library/Application Support') : config, 'go/env'),
  );
  const goPath = env.GOPATH || settingsIn(goFile, 'GOPATH')[0] || join(home, 'go');
  const pnpmHome = env.PNPM_HOME || (mac ? join(home, 'Library/pnpm') : join(data, 'pnpm'));
  const byTool = {
    npm: [join(home, '.npm'), ...settingsIn(textOf(npmrc), 'cache|store-dir')],
    pnpm: [join(pnpmHome, 'store')],
    yarn: [join(home, '.yarn/berry')],
    bun: [join(env.BUN_INSTALL || join(home, '.bun'), 'install/cache')],
    uv: [join(data, 'uv/python')],
    cargo: [join(cargo, 'registry'), join(cargo, 'git')],
    go: [join(goPath.split(':')[0] ?? '', 'pkg'), ...settingsIn(goFile, 'GOCACHE|GOMODCACHE')],
    mvn: ['repository', 'wrapper'].map((name) => join(home, '.m2', name)),
    gradle: ['caches', 'wrapper', 'daemon', 'native', 'jdks', '.tmp'].map((name) => join(gradle, name)),
    bundle: [join(home, '.bundle/cache')],
    dotnet: [join(home, '.nuget/packages')],
    docker: [join(env.DOCKER_CONFIG || join(home, '.docker'), 'buildx')],
  };
  // A project may bring its own, as `gradlew` and `mvnw`.
  const isUsed = (tool: string) => findProgram(tool, env.PATH) ?? findProgram(`${tool}w`, root);
  return [
    cache,
    ...(mac ? [join(home, 'Library/Caches')] : []),
    ...Object.entries(byTool).flatMap(([tool, folders]) => (isUsed(tool) ? folders : [])),
    ...Object.entries(env).flatMap(([name, value]) => (VARIABLES.test(name) ? [value] : [])),
  ]
    .map((path) => path.replace(/^~(?=\/)/, () => home))
    .filter((path) => path.startsWith('/'));
}

const settingsIn = (text: string, names: string): string[] =>
  [...text.matchAll(new RegExp(`^(?:${names}) *= *(.+?)\\s*$`, 'gm'))].map(([, value = '']) => value);
