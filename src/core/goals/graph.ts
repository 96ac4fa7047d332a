import type { Plan, PlanTask } from '../plan.ts';
import { graphLines, wavesOf } from '../plans/lines.ts';
import { orderPlan } from '../plans/order.ts';
import { counted, oneLine, plainText } from '../text.ts';
import { isFinished } from '../unit/states.ts';
import type { UnitDetail, UnitView } from '../view/types.ts';

type Node = Pick<PlanTask, 'id' | 'title' | 'after' | 'criteria'>;

/** Above this many units, those that are finished would hide those that wait. */
const MOST_WITH_FINISHED = 20;
const LEAST_TITLE = 24;

/** The run's units, each after those that it waits for. */
export function runGraph(all: UnitView[], whole = false): { units: UnitView[]; heading: string } {
  const built = all.filter(({ kind }) => kind !== 'goal');
  const shown =
    !whole && built.length > MOST_WITH_FINISHED ? built.filter((unit) => !isFinished(unit)) : built;
  const ids = new Set(shown.map(({ id }) => id));
  const units = orderPlan(shown.map((unit) => ({ ...unit, after: unit.after.filter((id) => ids.has(id)) })));
  const hidden = built.length - shown.length;
  return { units, heading: `${sizeOf(units)}${hidden > 0 ? `, and ${hidden} finished` : ''}` };
}

/** A proposal with a cycle is shown too, as it is written, so that it can be mended. */
export function proposalGraph({ tasks }: Plan): PlanTask[] {
  const open = tasks.filter(({ done }) => !done);
  try {
    return orderPlan(open, () => true);
  } catch {
    return open;
  }
}

export const sizeOf = (nodes: Node[]): string =>
  `${counted(nodes.length, 'unit')} in ${counted(wavesOf(nodes).length, 'wave')}`;

/** A line for each. Where that is too wide its title gives way, since what it waits for is the point. */
export function graphRows<Each extends Node>(
  nodes: Each[],
  width = Infinity,
): { node: Each; line: string }[] {
  const placed = wavesOf(nodes).flat();
  const whole = graphLines(placed);
  const fitted = placed.map((node, place) => {
    const title = oneLine(node.title, 60);
    const over = Math.max(0, (whole[place]?.length ?? 0) - width);
    return { ...node, title: oneLine(title, Math.max(LEAST_TITLE, title.length - over)) };
  });
  const lines = graphLines(fitted);
  return placed.map((node, place) => ({ node, line: lines[place] ?? '' }));
}

export type ProposalLine = { text: string; is: 'heading' | 'fault' | 'graph' | 'task' | 'text' };

/** The graph, and then every word that accepting it would give to a builder. */
export function proposalLines(proposal: NonNullable<UnitDetail['proposal']>, width?: number): ProposalLine[] {
  const { plan, version, by, fault } = proposal;
  const tasks = proposalGraph(plan);
  const rows = graphRows(
    tasks.map(({ criteria: _, ...task }) => task),
    width,
  );
  const as = (is: ProposalLine['is'], ...texts: string[]) => texts.map((text) => ({ text, is }));
  return [
    ...as('heading', `${sizeOf(tasks)} · version ${version} by ${oneLine(by, 80)}`),
    ...(fault ? as('fault', `It cannot be accepted as it is: ${fault.split('\n')[0]}`) : []),
    ...as('text', ''),
    ...rows.flatMap(({ line }) => as('graph', line)),
    ...wavesOf(tasks)
      .flat()
      .flatMap(({ id, title, description, criteria = [], after = [], agent }) => [
        ...as('text', ''),
        ...as('task', `${oneLine(id, 80)}: ${oneLine(title, Infinity)}`),
        // The bar keeps an agent's lines from posing as ours.
        ...(description ? plainText(description).trim().split('\n') : []).flatMap((line) =>
          as('text', `  │ ${line}`),
        ),
        ...criteria.flatMap((text) => as('text', `  ○ ${oneLine(text, Infinity)}`)),
        ...(after.length > 0 ? as('text', `  after ${oneLine(after.join(', '), Infinity)}`) : []),
        ...(agent ? as('text', `  built by ${oneLine(agent)}`) : []),
      ]),
  ];
}
