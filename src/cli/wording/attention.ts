import { unhandled } from '../../core/problem.ts';
import { oneLine, plainText, shortSha } from '../../core/text.ts';
import type { Attention, FleetView } from '../../core/view/types.ts';

/** What needs a person, each thing with the command that deals with it. */
export function attentionLines(
  { attention, units }: Pick<FleetView, 'attention' | 'units'>,
  program = 'panefleet',
): string[] {
  const heads = new Map(units.map((unit) => [unit.id, unit.headSha]));
  const unchecked = new Set(units.flatMap((unit) => (unit.unchecked ? unit.id : [])));
  return attention.flatMap((item) => {
    const commands = remedies(item, heads.get(item.unit ?? '')).map((remedy) => `${program} ${remedy}`);
    const who = item.unit
      ? `${item.units?.join(', ') ?? item.unit}${unchecked.has(item.unit) ? ' (unchecked)' : ''}: `
      : '';
    const [first, ...rest] = wordsOf(item);
    return [
      who + first,
      ...[
        ...rest,
        ...(item.log ? [`Its log: ${item.log}`] : []),
        ...(commands.length > 0 ? [commands.join('  or  ')] : []),
      ].map((line) => `  ${line}`.trimEnd()),
    ];
  });
}

/** A question is given whole, since it has to be answered. */
function wordsOf({ kind, text, whole = text, options = [] }: Attention): string[] {
  if (kind !== 'question' && kind !== 'plan' && kind !== 'refusal') return [oneLine(text)];
  const [first = '', ...rest] = plainText(whole).trim().split('\n');
  return [first, ...quoted(rest), ...options.map((option, place) => `(${place + 1}) ${oneLine(option)}`)];
}

/** So that an agent's lines cannot pose as ours. */
export const quoted = (lines: string[]): string[] => lines.map((line) => `│ ${line}`.trimEnd());

function remedies({ kind, unit, incident, refusal, host }: Attention, head?: string | null): string[] {
  switch (kind) {
    case 'dialog':
      return [`attach ${unit}`];
    case 'question':
      return [`answer ${unit} TEXT`];
    case 'plan':
      return [`reply ${unit} yes`, `reply ${unit} TEXT`];
    case 'proposal':
      return [`proposal ${unit}`];
    case 'answer':
      return [`status ${unit}`, `reply ${unit} TEXT`];
    case 'refusal':
      return [
        /^\w[\w.:/-]*$/.test(refusal?.name ?? '') ? `allow ${refusal?.name}` : 'allow',
        `reply ${unit} TEXT`,
      ];
    case 'stalled':
      return [`send ${unit} TEXT`, `attach ${unit}`];
    case 'quiet':
      return [`peek ${unit}`];
    case 'stopped':
      return [`respawn ${unit}`];
    case 'approval':
      return [
        `approve ${unit} --sha ${head ? shortSha(head) : 'SHA'}`,
        `reply ${unit} TEXT`,
        `reject ${unit} --finding TEXT`,
      ];
    case 'merge':
      return [`merge ${unit}`];
    case 'budget':
      return [`grant ${unit} --why TEXT`];
    case 'parked':
      return [`answer ${unit} TEXT`, `unpark ${unit}`];
    case 'unreachable':
      return [host ? `give-up --host ${host}` : `give-up ${unit}`];
    case 'incident':
      return [`ack ${incident}`];
    case 'thread':
    case 'post':
      return ['drafts'];
    case 'trust':
    case 'setup':
      return [];
    default:
      return unhandled(kind);
  }
}
