import type { Command } from 'commander';
import { graphRows, proposalLines, runGraph } from '../../core/goals/graph.ts';
import { wavesOf } from '../../core/plans/lines.ts';
import { badInput, refused } from '../../core/problem.ts';
import type { UnitDetail } from '../../core/view/types.ts';
import { defineReporting } from '../define.ts';
import { currentFleet, queryRun } from '../fleet.ts';
import { MOST_MB, readWords } from '../input.ts';
import { type JsonOption, print, printJson } from '../output.ts';
import { sendCommand } from '../send-command.ts';
import { canAsk, saysYes } from '../terminal.ts';
import { once, text } from '../values.ts';

type PlanOptions = JsonOption & { file?: string; id?: string; agent?: string; model?: string };
type Proposal = NonNullable<UnitDetail['proposal']>;

export function registerGoals(program: Command): void {
  defineReporting(
    program,
    'plan',
    'Starts a planner, which reads the repository and proposes units for a goal. Nothing is queued until you accept. Exits 3 if it has to wait for a slot. To have a builder show its approach to one task, use do --plan.',
    ['plan "Let customers pay by invoice"', 'plan --file spec.md --id invoices'],
  )
    .summary('Has a planner divide a goal into units.')
    .argument('[goal]', 'the goal; put -- before one that begins with a dash', text)
    .option(
      '--file <file>',
      `the goal from a UTF-8 file of at most ${MOST_MB} MB, or from stdin with -`,
      once,
    )
    .option('--id <goal>', 'its id (default: from its first words)', once)
    .option('--agent <name>', 'who plans (default: "planner" in panefleet.json, else the builder)', once)
    .option('--model <model>', "the planner's model, in its CLI's own words", once)
    .action(plan);

  defineReporting(program, 'proposal <goal>', 'Shows the units that are proposed for a goal.', [
    'proposal invoices',
    'proposal invoices --json',
  ]).action(showProposal);

  defineReporting(program, 'accept <goal>', "Queues a proposal's units, all or none.", [
    'accept invoices',
    'accept invoices --version 3f9a2c1',
  ])
    .option(
      '--version <version>',
      'the version that you read; without it, a terminal shows it and asks',
      once,
    )
    .action(accept);

  defineReporting(program, 'decline <goal>', 'Turns a goal down, and queues nothing.', [
    'decline invoices',
  ]).action((unit: string, options: JsonOption) => sendCommand({ type: 'decline', unit }, options));

  defineReporting(program, 'graph', "Shows which of the run's units wait for which.", ['graph']).action(
    graph,
  );
}

async function plan(said: string | undefined, options: PlanOptions): Promise<void> {
  const { file, id: unit, agent, model } = options;
  if ((said === undefined) === (file === undefined))
    throw badInput('plan needs one goal.\nGive it as text in quotes, or with --file FILE.');
  const goal = said ?? (await readWords(file ?? '-', 'goal'));
  await sendCommand({ type: 'plan', goal, unit, agent, model }, options);
}

async function showProposal(unit: string, options: JsonOption): Promise<void> {
  const { state, proposal } = await proposalOf(unit);
  if (options.json) return printJson({ unit, state, ...proposal });
  const next = [
    ...(proposal.fault ? [] : [`To queue them: panefleet accept ${unit} --version ${proposal.version}`]),
    `To change them: panefleet revise ${unit}  or  panefleet reply ${unit} TEXT`,
    `To turn them down: panefleet decline ${unit}`,
  ];
  print([proposalText(proposal), '', ...(state === 'proposed' ? next : [`${unit} is ${state}.`])].join('\n'));
}

async function accept(unit: string, options: JsonOption & { version?: string }): Promise<void> {
  let { version } = options;
  if (version === undefined) {
    const { proposal, state } = await proposalOf(unit);
    if (!canAsk(options))
      throw badInput(
        `accept needs --version, so that it queues what you have read.\nSee: panefleet proposal ${unit}`,
      );
    version = proposal.version;
    // Otherwise the supervisor refuses, and says why.
    const isOpen = !proposal.fault && state !== 'accepted' && state !== 'planning';
    if (isOpen) print(`${proposalText(proposal)}\n\n`);
    if (isOpen && !(await saysYes('Queue these units?'))) return print('Nothing was queued.');
    if (!isOpen) version = '';
  }
  await sendCommand({ type: 'accept', unit, version }, options);
}

async function graph({ json }: JsonOption): Promise<void> {
  const { units, heading } = runGraph((await queryRun(await currentFleet(), { type: 'status' })).units, json);
  if (json) {
    const waves = wavesOf(units).map((wave) =>
      wave.map(({ id, title, state, after }) => ({ id, title, state, after })),
    );
    return printJson({ waves });
  }
  const nodes = units.map((unit) => ({ ...unit, title: `${unit.state} · ${unit.title}` }));
  print([heading, ...graphRows(nodes, process.stdout.columns).map(({ line }) => line)].join('\n'));
}

export async function proposalOf(unit: string): Promise<{ state: UnitDetail['state']; proposal: Proposal }> {
  const { state, kind, proposal } = await queryRun(await currentFleet(), { type: 'detail', unit });
  if (proposal) return { state, proposal };
  throw refused(
    kind === 'goal'
      ? `${unit} is ${state}, and has no proposal yet.\nTo wait for one: panefleet wait ${unit} --for proposed`
      : `${unit} is no goal, so it has no proposal.\nTo see it: panefleet status ${unit}`,
  );
}

const proposalText = (proposal: Proposal): string =>
  proposalLines(proposal, process.stdout.columns)
    .map((line) => line.text.trimEnd())
    .join('\n');
