import { spawnSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Script } from '../story/script.ts';

const paint = (code: string) => (text: string) => `\x1b[${code}m${text}\x1b[0m`;
export const [bold, dim, red, green, yellow, cyan, label] = [
  paint('1'),
  paint('2'),
  paint('31'),
  paint('32'),
  paint('33'),
  paint('36'),
  paint('30;43'),
];

const FRAMES = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const FRAME_MS = 125;

export type Screen = ReturnType<typeof screenOf>;

/** What a scripted worker draws in its pane. Unless it is paced, nothing takes any time. */
export function screenOf(paced: boolean, agent: string, script: Script) {
  async function busy(doing: string, seconds: number): Promise<void> {
    const frames = paced ? (seconds * 1000) / FRAME_MS : 0;
    for (let frame = 0; frame < frames; frame++) {
      process.stdout.write(`\r${yellow(`${FRAMES[frame % FRAMES.length]} ${doing}…`)} ${dim('(scripted)')}`);
      await sleep(FRAME_MS);
    }
    process.stdout.write('\r\x1b[K');
  }

  function step(title: string, lines: string[]): void {
    console.log([`${green('●')} ${title}`, ...lines.map((line) => `  ${line}`), ''].join('\n'));
  }

  return {
    busy,
    step,
    greet(): void {
      console.log(
        `${label(' SCRIPTED ')} ${bold(agent)} ${dim('calls no model')}\n\n${cyan('❯')} ${script.prompt}\n`,
      );
    },
    ask(question: string): void {
      step(`${bold('Run')} "$PANEFLEET" ask`, [yellow(question)]);
      const { stdout } = spawnSync(process.env.PANEFLEET ?? '', ['ask', question], { encoding: 'utf8' });
      console.log(`${cyan('❯')} ${stdout}`);
    },
    /** Gives the worker's final report, which returns only if it is refused. */
    async report(shown: string, args: string[]): Promise<void> {
      step(`${bold('Run')} "$PANEFLEET" ${shown}`, []);
      await busy('Reporting', 0.8);
      process.exitCode = spawnSync(process.env.PANEFLEET ?? '', args, { stdio: 'inherit' }).status ?? 1;
    },
  };
}

/** The changed lines of a patch, in colour. */
export const patchLines = (patch: string): string[] =>
  patch.split('\n').flatMap((line) => {
    if (line.startsWith('+++ b/')) return bold(line.slice(6));
    if (/^\+.*\S/.test(line)) return green(line);
    return /^-(?!--)/.test(line) ? red(line) : [];
  });
