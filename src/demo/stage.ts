import { mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { git } from '../git/run.ts';
import { makeCommit } from './commit.ts';
import { CHECK, FIRST_COMMIT } from './story/project.ts';
import { REVIEWERS } from './story/script.ts';

/** The throwaway folder that holds all of a demo: its repository, worktrees and remote. */
export const stageAt = (dir: string, paced: boolean) => ({
  dir,
  /** Whether it plays slowly enough to watch. */
  paced,
  checkout: join(dir, 'tally'),
  remote: join(dir, 'remote.git'),
  gitConfig: join(dir, 'gitconfig'),
  /** Where the process that pushes late leaves what git said. */
  latePush: join(dir, 'late-push'),
  /** Exists once the silent starter has been pointed out. */
  silenceSeen: join(dir, 'silence-seen'),
  silenceMs: paced ? 16_000 : 3000,
});

export type Stage = ReturnType<typeof stageAt>;

const GIT_CONFIG = `[user]
  name = panefleet demo
  email = demo@example.invalid
[core]
  excludesFile = /dev/null
  attributesFile = /dev/null
[maintenance]
  auto = false
`;

/** Makes the repository and its remote. From here on, this process's git reads no config of the user's. */
export async function setStage(stage: Stage): Promise<void> {
  for (const name of Object.keys(process.env)) {
    if (/^(GIT_(?!EXEC_PATH)|PANEFLEET)/.test(name)) delete process.env[name];
  }
  Object.assign(process.env, {
    GIT_CONFIG_GLOBAL: stage.gitConfig,
    GIT_CONFIG_NOSYSTEM: '1',
    // It is none of the user's fleets, and has none of their defaults.
    XDG_STATE_HOME: join(stage.dir, 'state'),
    XDG_CONFIG_HOME: join(stage.dir, 'config'),
    // The ledger must not put the demo's grant down to whoever is watching.
    USER: 'demo',
    // The temp folder may itself lie in a repository, whose fleet is not the demo's to touch.
    GIT_CEILING_DIRECTORIES: stage.dir,
  });
  writeFileSync(stage.gitConfig, GIT_CONFIG);
  // The check runs `node`, which the user's PATH need not have.
  process.env.PATH = [process.env.PATH, dirname(process.execPath)].join(delimiter);

  mkdirSync(stage.checkout);
  process.chdir(stage.checkout);
  await git(stage.checkout, ['init', '--initial-branch=main']);
  await makeCommit(stage.checkout, FIRST_COMMIT);
  await git(stage.dir, ['clone', '--bare', stage.checkout, stage.remote]);
  await git(stage.checkout, ['remote', 'add', 'origin', stage.remote]);
  writeFileSync(join(stage.checkout, 'panefleet.json'), JSON.stringify(configOf(stage), null, 2));
}

function configOf(stage: Stage) {
  const worker = join(import.meta.dirname, 'demo-worker.cjs');
  const agent = (name: string) => ({
    command: [process.execPath, worker, stage.dir, stage.paced ? 'paced' : 'fast', name],
    rules: [{ name: 'spinner', activity: 'working', screen: '… \\(scripted\\)$', lastLines: 2 }],
  });
  const names = ['scripted-builder', 'scripted-triager', ...REVIEWERS];
  return {
    agents: Object.fromEntries(names.map((name) => [name, agent(name)])),
    builder: 'scripted-builder',
    triager: 'scripted-triager',
    reviewers: REVIEWERS,
    checks: [`node ${CHECK}`],
    // It runs only our own code, and a sandbox would make cache folders in the user's home.
    sandbox: false,
    // Short enough for the silent starter to be pointed out, which is all that silence leads to.
    limits: { quietMinutes: stage.silenceMs / 2 / 60_000, parallelChecks: 2 },
  };
}
