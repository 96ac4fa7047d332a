import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { replyParser } from '../../src/panes/protocol.ts';
import { connected } from './fixture.ts';

const line = fc.oneof(
  fc.string({ unit: 'binary' }).map((text) => text.replaceAll('\n', '')),
  fc.constantFrom('%end 1 2 1', '%error 1 2 1', '%begin 1 2 1', '%exit', '%end', ''),
);
const block = fc.record({ ok: fc.boolean(), ours: fc.boolean(), lines: fc.array(line) });

test('replies are read whatever they hold and wherever the stream is cut', () => {
  fc.assert(
    fc.property(fc.array(block), fc.infiniteStream(fc.integer({ min: 1, max: 60 })), (blocks, sizes) => {
      const stream = blocks
        .flatMap(({ ok, ours, lines }, n) => {
          const guard = `1700000000 ${n} ${Number(ours)}`;
          return ['%sessions-changed', `%begin ${guard}`, ...lines, `%${ok ? 'end' : 'error'} ${guard}`];
        })
        .map((text) => `${text}\n`)
        .join('');
      const replies = [];
      const feed = replyParser((reply) => replies.push(reply));
      for (let at = 0; at < stream.length; ) {
        const next = at + sizes.next().value;
        feed(stream.slice(at, next));
        at = next;
      }
      const expected = blocks
        .filter(({ ours }) => ours)
        .map(({ ok, lines }) => ({ ok, text: lines.join('\n') }));
      expect(replies).toEqual(expected);
    }),
  );
});

test('any text reaches tmux unchanged', async () => {
  const { tmux, dir } = await connected();
  const unit = fc.oneof(
    fc.string({ unit: 'binary', minLength: 1, maxLength: 1 }).filter((text) => text !== '\0'),
    fc.constantFrom(...`\\"'$~#;{}%\n\r\t -=`, '$HOME', '#{pid}', '%if', '\\033'),
  );
  await fc.assert(
    fc.asyncProperty(fc.string({ unit, minLength: 1 }), async (text) => {
      await tmux.run(['set-buffer', '-b', 'b', '--', text], ['save-buffer', '-b', 'b', `${dir}/out`]);
      await expect.poll(() => readFileSync(`${dir}/out`, 'utf8'), { interval: 2 }).toBe(text);
    }),
  );
});
