import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { git, tryGit } from '../../git/run.ts';
import { MARKER } from '../../panes/processes.ts';
import { attemptFolder, readBrief } from '../../protocol/attempt-folder.ts';
import { makeCommit } from '../commit.ts';
import type { Stage } from '../stage.ts';
import { CHECK } from '../story/project.ts';
import { BASE, type Built, type Commit } from '../story/script.ts';
import { bold, dim, green, patchLines, red, type Screen, yellow } from './screen.ts';

/** Does the unit's next scripted pass. Git says which that is, so a respawn simply carries on. */
export async function build(screen: Screen, script: Built, stage: Stage): Promise<void> {
  const { attempt, criteria } = readBrief(attemptFolder(dirname(process.env.PANEFLEET ?? '')));
  if (script.quirk === 'silent-start' && attempt === 1) await staySilent(stage);
  screen.greet();

  const made = (await git('.', ['log', '--format=%s'])).split('\n');
  const isNew = (commit: Commit): boolean => !made.includes(commit.subject);
  const next = script.passes.findIndex((pass) => pass.commits.some(isNew));
  const objection = script.passes[next - 1]?.objection;
  if (objection) screen.step(`${bold('To mend')}, from ${objection.by}`, [yellow(objection.finding)]);
  await screen.busy('Reading the code', 1.5);

  if (script.question && next === 0) screen.ask(script.question.text);
  if (next < 0) await mergeBase(screen, script);
  for (const commit of script.passes[next]?.commits.filter(isNew) ?? []) await write(screen, commit);
  await runCheck(screen);

  const manifest = join(stage.dir, `${script.id}.json`);
  const claims = criteria.map((id) => {
    const to = script.delegates?.[id];
    return to
      ? { id, status: 'delegated', to }
      : { id, status: 'met', evidence: 'claimed by a scripted worker' };
  });
  writeFileSync(manifest, JSON.stringify({ criteria: claims }));
  if (script.quirk === 'late-push') await leaveLatePush(screen, stage);
  await screen.report('done --manifest criteria.json', ['done', '--manifest', manifest]);
}

/** However busy the machine, it is silent for long enough to be noticed. */
async function staySilent({ silenceMs, silenceSeen }: Stage): Promise<void> {
  await sleep(silenceMs);
  for (let tries = 0; tries < 600 && !existsSync(silenceSeen); tries++) await sleep(100);
}

async function write(screen: Screen, commit: Commit): Promise<void> {
  await screen.busy('Writing', 2);
  const summary = await makeCommit('.', commit);
  screen.step(bold('Edit'), patchLines(await git('.', ['show', '--format='])));
  await screen.busy('Committing', 1);
  screen.step(`${bold('Run')} git commit`, summary.split('\n').slice(0, 2).map(dim));
}

async function mergeBase(screen: Screen, { resolution }: Built): Promise<void> {
  const { status, stdout } = await tryGit('.', ['merge', '--no-edit', BASE]);
  screen.step(
    `${bold('Run')} git merge ${BASE}`,
    stdout
      .trim()
      .split('\n')
      .map(status === 0 ? dim : red),
  );
  if (status !== 0 && resolution)
    await write(screen, { subject: `Merge ${BASE}, keeping both changes`, files: resolution });
}

async function runCheck(screen: Screen): Promise<void> {
  await screen.busy('Testing', 1);
  const { status, stdout, stderr } = spawnSync(process.execPath, [CHECK], { encoding: 'utf8' });
  screen.step(
    `${bold('Run')} node ${CHECK}`,
    `${stdout}${stderr}`
      .trim()
      .split('\n')
      .map(status === 0 ? green : red),
  );
}

/**
 * Leaves a process that closure cannot find, so that the fence alone has to stop it. It pushes when
 * its pipe closes, which is when this worker is killed.
 */
async function leaveLatePush(screen: Screen, stage: Stage): Promise<void> {
  screen.step(yellow('Leaving a process behind, to push after done'), []);
  // Closure goes by the marker and by a limit that it sets, so the process sheds both.
  const push =
    'ulimit -S -m "$(ulimit -H -m)"; (cat <&3; git push --no-verify origin HEAD 2>&1; echo "exit $?") >"$0" &';
  const parent = spawn('sh', ['-c', push, stage.latePush], {
    detached: true,
    stdio: ['ignore', 'ignore', 'ignore', 'pipe'],
    env: { ...process.env, [MARKER]: undefined },
  });
  // Until its parent is reaped, it can be traced to this pane.
  await once(parent, 'exit');
}
