import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { CLI } from './fleet.mjs';
import { startLongRun } from './long-run.mjs';
import { cleanUp } from './processes.mjs';
import { ms, printTable, progress, ratio } from './table.mjs';
import { bareNodeMs, median, timed } from './timing.mjs';

/** For a sample's number: a tool's name and arguments, and the command that does the same. */
const CALLS = {
  '`status`': () => ['status', {}, 'status --json'],
  '`status` of a unit': () => ['status', { unit: 'u0000' }, 'status u0000 --json'],
  '`peek`': () => ['peek', { unit: 'model-unit' }, 'peek model-unit'],
  '`wait`': () => ['wait', { unit: 'u0000', for: 'merged' }, 'wait u0000 --for merged'],
  '`add`': (n) => ['add', { unit: `t${n}`, prompt: 'Wait' }, `add c${n} --prompt Wait`],
  '`reply`': (n) => ['reply', { unit: `t${n}`, text: 'More' }, `reply c${n} More`],
  '`drop`': (n) => ['drop', { unit: `t${n}` }, `drop c${n}`],
};

export async function benchMcp({ largeUnits, samples }) {
  for (const units of [10, largeUnits]) {
    progress(`MCP tools on a run of ${units} units`);
    printTable(`MCP tools beside the CLI, ${units} units`, await measure(units, samples).finally(cleanUp));
  }
}

async function measure(units, samples) {
  const { fleet } = await startLongRun({ units, files: 200 });
  const start = await median(samples, async () => {
    let client;
    const time = await timed(async () => {
      client = await connect(fleet);
      await client.listTools();
    });
    await client.close();
    return time;
  });
  const client = await connect(fleet);
  const node = await bareNodeMs(samples);
  const listed = JSON.stringify((await client.listTools()).tools).length;
  const rows = [
    ['Call', 'Tool', 'CLI', 'Tool against CLI', 'Characters'],
    ['Start and list the tools, beside `node -e 0`', ms(start), ms(node), ratio(start, node), String(listed)],
  ];
  for (const [row, callFor] of Object.entries(CALLS)) {
    let said = '';
    const tool = await median(samples, (n) =>
      timed(async () => {
        const [name, input] = callFor(n);
        const { content, isError } = await client.callTool({ name, arguments: input });
        said = content[0].text;
        if (isError) throw new Error(`${name} failed: ${said}`);
      }),
    );
    const cli = await median(samples, (n) => timed(() => fleet.cli(...callFor(n)[2].split(' '))));
    rows.push([row, ms(tool), ms(cli), ratio(tool, cli), String(said.length)]);
  }
  await client.close();
  return rows;
}

async function connect({ cwd }) {
  const client = new Client({ name: 'bench', version: '1' });
  const server = { command: process.execPath, args: [CLI, 'mcp'], cwd, env: process.env };
  await client.connect(new StdioClientTransport(server));
  return client;
}
