// The screens were saved from the real CLIs by test/real-agents/capture, and are model-labelled:
// `<activity>.<what it shows>.<size>.txt`, with the pane's title on the first line.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { throttleIn } from '../../src/agents/records/throttle.ts';
import { resolveAgent } from '../../src/agents/resolve.ts';
import { readDialog } from '../../src/agents/screen/dialog.ts';
import { readInputBox, readScreen } from '../../src/agents/screen/read.ts';
import { ACTIVITIES, BUILT_IN_AGENTS } from '../../src/core/words.ts';

const SCREENS = join(import.meta.dirname, 'screens');

function load(name, file) {
  const [title, ...lines] = readFileSync(join(SCREENS, name, file), 'utf8').split('\n');
  return { title, text: lines.join('\n') };
}

describe.each(BUILT_IN_AGENTS)('%s', (name) => {
  const agent = resolveAgent(name, { agents: {} });
  const files = readdirSync(join(SCREENS, name));
  const tiny = files.filter((file) => file.endsWith('30x8.txt'));
  const usual = files.filter((file) => !tiny.includes(file));
  const bothSizes = (label) => ['120x40', '60x20'].map((size) => load(name, `${label}.${size}.txt`));

  test.each(usual)('%s', (file) => {
    const [activity, shows] = file.split('.');
    const screen = load(name, file);
    expect(readScreen(agent, screen)).toMatchObject({
      activity,
      reason: expect.stringContaining(`${name}/`),
    });

    // Codex goes on working, input box and all, while its question waits.
    const isMenu = shows === 'usage-limit' && (name === 'claude' || name === 'gemini');
    const blocks = isMenu || (activity === 'needs-input' && !(name === 'codex' && shows === 'question'));
    const box = shows === 'half-typed' ? 'half-typed' : 'empty';
    expect(readInputBox(agent, screen)).toBe(blocks ? 'absent' : box);
    expect(readDialog(agent, screen) !== null).toBe(blocks);
  });

  test.each(tiny)('%s is read rightly or not at all', (file) => {
    const [activity] = file.split('.');
    const screen = load(name, file);
    const busy = activity === 'throttled' ? ['working'] : [];
    expect([activity, 'unknown', ...busy]).toContain(readScreen(agent, screen).activity);
    if (/permission|trust|half-typed/.test(file)) expect(readInputBox(agent, screen)).not.toBe('empty');
  });

  test('a permission dialog gives its command and its options', () => {
    for (const screen of bothSizes('needs-input.permission')) {
      const dialog = readDialog(agent, screen);
      expect(readScreen(agent, screen).detail).toContain('node -p 42');
      expect(dialog?.options.at(0)?.label).toMatch(/^(Yes|Allow once)/);
      expect(dialog?.options.at(-1)?.label).toMatch(/^(No|Reject)/);
    }
  });

  test('a dialog about another command has another fingerprint', () => {
    const [screen] = bothSizes('needs-input.permission');
    const fingerprint = (text) => readDialog(agent, { ...screen, text })?.fingerprint;
    expect(fingerprint(`Something earlier\n\n${screen.text}`)).toBe(fingerprint(screen.text));
    expect(fingerprint(screen.text.replaceAll('-p 42', '-p 43'))).not.toBe(fingerprint(screen.text));
  });

  // pi has no tool for questions.
  test.skipIf(name === 'pi')('a question is given in its own words', () => {
    for (const screen of bothSizes('needs-input.question')) {
      expect(readScreen(agent, screen).detail).toContain('Which currency?');
    }
  });

  test.runIf(files.includes('throttled.usage-limit.120x40.txt'))(
    'a usage limit is known by its screen alone',
    () => {
      const [{ detail }] = bothSizes('throttled.usage-limit').map((screen) => readScreen(agent, screen));
      // OpenCode shows only a rough countdown.
      const until = name === 'opencode' ? undefined : expect.any(Number);
      expect(throttleIn({ text: detail, at: Date.parse('2027-01-04') })).toEqual({ limit: true, until });
    },
  );

  test('an error reads the same in panes of different widths', () => {
    const [wide, narrow] = bothSizes('errored.key').map((screen) => readScreen(agent, screen).detail);
    expect(wide).toContain(name === 'copilot' ? 'Authentication failed' : 'Invalid API key');
    expect(narrow).toBe(wide);
  });

  test('no screen makes the rules throw or hang', () => {
    const lines = usual.flatMap((file) => load(name, file).text.split('\n'));
    const piece = fc.oneof(
      fc.constantFrom(...lines),
      fc.string({ unit: 'binary' }),
      fc.constantFrom(...' ─┃❯1.(:'),
    );
    const line = fc.tuple(piece, fc.constantFrom(1, 1, 1, 2000)).map(([text, times]) => text.repeat(times));
    const noise = fc.array(line, { maxLength: 60 });

    fc.assert(
      fc.property(fc.constantFrom(...files), fc.nat(40), noise, (file, at, inserted) => {
        const { title, text } = load(name, file);
        const screen = {
          title,
          text: text
            .split('\n')
            .toSpliced(-at, 0, ...inserted)
            .join('\n'),
        };
        const { activity, detail } = readScreen(agent, screen);
        expect(ACTIVITIES).toContain(activity);
        expect(detail ?? '').not.toMatch(/\p{Cc}/u);
        readInputBox(agent, screen);
        readDialog(agent, screen);
      }),
      { numRuns: 150 },
    );
  });

  test.each(['', '$ ls\nREADME.md\n$'])('%j is unknown, not idle', (text) => {
    expect(readScreen(agent, { text, title: '' }).activity).toBe('unknown');
  });
});
