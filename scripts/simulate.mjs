import { parseArgs } from 'node:util';
import { loadSource } from './build/source.mjs';

const USAGE = 'Usage: npm run simulate -- [--seeds COUNT] [--from SEED] | --replay SEED';
const BATCH = 5000;

const { seeds, from, replay } = readOptions();
const { simulate, failures, describeFailure } = await loadSource('test/simulation/seeds.ts');

if (replay === undefined) search();
else {
  simulate(replay, console.log);
  console.log(`Seed ${replay} keeps every promise.`);
}

function search() {
  const began = performance.now();
  for (let done = 0; done < seeds; ) {
    const count = Math.min(BATCH, seeds - done);
    const [failure] = failures(from + done, count);
    if (failure) {
      console.error(describeFailure(failure));
      process.exit(1);
    }
    done += count;
    const seconds = Math.round((performance.now() - began) / 1000);
    console.log(`Seeds ${from} to ${from + done - 1} keep every promise (${seconds} s).`);
  }
}

function readOptions() {
  const text = { type: 'string' };
  const options = { seeds: { ...text, default: '100000' }, from: { ...text, default: '1' }, replay: text };
  try {
    const given = Object.entries(parseArgs({ options }).values);
    const [name, value] = given.find(([, value]) => !/^[1-9]\d{0,8}$/.test(value)) ?? [];
    if (name) throw new Error(`--${name} takes a whole number from 1, not "${value}".`);
    return Object.fromEntries(given.map(([name, value]) => [name, Number(value)]));
  } catch (error) {
    console.error(`${error.message}\n${USAGE}`);
    process.exit(2);
  }
}
