import { expect, test } from 'vitest';
import {
  CHECKPOINT_SECTIONS,
  missingSections,
  nextAction,
  resumePacket,
  stampCheckpoint,
} from '../../src/core/resume-packet.ts';

const head = 'a'.repeat(40);
const since = {
  sha: 'b'.repeat(40),
  commits: [{ sha: head, subject: 'Retry' }],
  files: [{ change: 'M', path: 'a.js' }],
};
const git = { branch: 'main', head, dirty: ['b.js'], since };

test.each([
  (title) => `## ${title}\nof ${title}\n`,
  (title) => `${title}\r\nof ${title}\r\n`,
  (title) => `**${title.toLowerCase()}:** of ${title}\n`,
  (title) => `${title}: of ${title}\n`,
])('a checkpoint reads the same in style %#, stamped or not', (style) => {
  const text = CHECKPOINT_SECTIONS.map(style).join('');
  for (const checkpoint of [text, stampCheckpoint(`\uFEFF${text}`, git, '2027-01-05T09:00:00Z')]) {
    expect(missingSections(checkpoint)).toEqual([]);
    expect(nextAction(checkpoint)).toBe('of NEXT EXACT ACTION');
  }
});

test('missing sections are named, and an empty next action is none', () => {
  expect(missingSections('# Current state\n# Next exact action')).toHaveLength(8);
  expect(nextAction('# Next exact action\n\n# Current SHA\nabc')).toBeNull();
  expect(nextAction('# Next exact action\nRun:\n```sh\nnpm test\n```')).toBe('Run: npm test');
});

test('the stamp holds the SHA and the git state', () => {
  expect(stampCheckpoint('text', git, 'now')).toBe(
    `> Saved now at ${head} on main; uncommitted: b.js\n\ntext\n`,
  );
});

test('the packet has the contract, the checkpoint and git, and no terminal commands', () => {
  const packet = resumePacket({
    contract: 'Do it\x1b[2J',
    checkpoint: '# Next exact action\nEdit a.js',
    git,
  });
  for (const part of ['Do it\n', 'aaaaaaa Retry', 'M a.js', '- b.js']) expect(packet).toContain(part);
  expect(packet).toMatch(/# Begin with\n\nEdit a.js\n$/);
});

test('long lists are cut, and absent parts are said or left out', () => {
  const packet = resumePacket({ git: { ...git, dirty: Array(80).fill('x') } });
  expect(packet).toContain('and 30 more');
  expect(packet).toContain('None was saved.');
  expect(packet).not.toContain('# The mission');
});
