import { setTimeout as sleep } from 'node:timers/promises';
import { git } from '../../git/run.ts';
import { BASE, type Built, REVIEWERS, RUN } from '../story/script.ts';
import { bold, green, patchLines, red, type Screen } from './screen.ts';

export async function review(screen: Screen, script: Built, reviewer: string): Promise<void> {
  screen.greet();
  const [subject, patch] = await Promise.all([subjectOf('HEAD'), git('.', ['diff', `${BASE}...HEAD`])]);
  screen.step(`${bold('Review')} ${subject}`, patchLines(patch));
  await screen.busy('Reading the diff', 2.5);

  // The last reviewer is still reading when the branch moves.
  if (script.quirk === 'moves-in-review' && reviewer === REVIEWERS.at(-1)) {
    while ((await subjectOf(`panefleet/${RUN}/${script.id}`)) === script.passes[0]?.commits[0]?.subject) {
      await Promise.all([screen.busy('Reading the diff', 0.25), sleep(100)]);
    }
  }

  const objection = script.passes.find((pass) => pass.commits.at(-1)?.subject === subject)?.objection;
  if (objection?.by === reviewer) {
    screen.step(bold('Finding'), [red(objection.finding)]);
    return screen.report('verdict fail', ['verdict', 'fail', '--finding', objection.finding]);
  }
  screen.step(green('No findings'), []);
  return screen.report('verdict pass', ['verdict', 'pass']);
}

const subjectOf = (ref: string): Promise<string> => git('.', ['log', '-1', '--format=%s', ref, '--']);
