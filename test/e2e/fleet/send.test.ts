import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { makeFleet } from '../../support/fleet.ts';

/** An input box that ignores Enter for so long after a key, may hold text, and may park its cursor below or freeze on Enter. */
const BOX = `
const [deafMs, start, quirk] = process.argv.slice(2);
const parked = quirk === 'parked';
const file = (name) => process.env.STAGE + '/' + process.env.PANEFLEET_UNIT + name;
let [typed, lastKey, spins] = [start, 0, 0];
const draw = () => process.stdout.write('\\x1b[H\\x1b[2Jtick ' + spins++ + '\\r\\nyou> ' + typed + (parked ? '\\r\\n' : ''));
process.stdin.setRawMode(true).setEncoding('utf8').on('data', (keys) => {
  for (const key of keys) {
    if (key !== '\\r') [typed, lastKey] = [key === '\\x7f' ? typed.slice(0, -1) : typed + key, Date.now()];
    else if (Date.now() - lastKey >= deafMs) {
      fs.appendFileSync(file('.heard'), typed + '\\n');
      typed = '';
      if (quirk === 'frozen') Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2500);
    }
  }
  draw();
});
setInterval(draw, 200);
draw();
fs.writeFileSync(file(''), '');
`;

test('a message to a command agent is submitted once and alone, or refused', async () => {
  const fleet = makeFleet();
  writeFileSync(join(fleet.stage, 'box.cjs'), `const fs = require('node:fs');${BOX}`);
  await fleet.init({ builders: 6 });
  const agents = {
    slow: [`1000 ''`, 0],
    'slow-parked': [`1000 '' parked`, 0],
    frozen: [`0 '' frozen`, 0],
    deaf: [`99999 ''`, 3],
    busy: [`0 'half a'`, 3],
    'busy-parked': [`0 'half a' parked`, 3],
  };

  for (const [unit, [args]] of Object.entries(agents)) await fleet.add(unit, `node "$STAGE/box.cjs" ${args}`);
  await fleet.ok('dispatch', ...Object.keys(agents));
  const tries = Object.entries(agents).map(async ([unit, [, status]]) => {
    await fleet.marked(unit);
    expect(await fleet.run('send', unit, 'round it up'), unit).toMatchObject({ status });
    expect(fleet.staged(`${unit}.heard`), unit).toBe(status === 0 ? 'round it up\n' : '');
    await expect
      .poll(() => fleet.ok('peek', unit))
      .toMatch(unit.startsWith('busy') ? /you> half a$/ : /you>$/);
  });
  await Promise.all(tries);
});
