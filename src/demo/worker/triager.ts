import type { Script } from '../story/script.ts';
import { bold, cyan, red, type Screen, yellow } from './screen.ts';

export async function triage(screen: Screen, script: Script): Promise<void> {
  screen.greet();
  await screen.busy('Trying to reproduce it', 1);
  if ('park' in script) {
    screen.step(bold('No code should be written for this'), [yellow(script.park.why)]);
    return screen.report(`park --class ${script.park.class}`, [
      'park',
      '--class',
      script.park.class,
      '--why',
      script.park.why,
    ]);
  }
  const { size, criteria, reproduction } = script;
  if (reproduction) screen.step(bold('Reproduced'), [red(reproduction)]);
  screen.step(
    bold('Criteria'),
    criteria.map((text, index) => `${cyan(`C${index + 1}`)} ${text}`),
  );
  return screen.report(`verdict build --size ${size}`, [
    ...['verdict', 'build', '--size', size],
    ...criteria.flatMap((text) => ['--criterion', text]),
    ...(reproduction ? ['--fix', '--evidence', reproduction] : []),
  ]);
}
