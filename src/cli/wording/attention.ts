import { unhandled } from '../../core/problem.ts';
import { oneLine, shortSha } from '../../core/text.ts';
import type { Attention, FleetView } from '../../core/view/types.ts';

/** What needs a person, each thing with the command that deals with it. */
export function attentionLines({ attention, units }: Pick<FleetView, 'attention' | 'units'>): string[] {
  const heads = new Map(units.map((unit) => [unit.id, unit.headSha]));
  const unchecked = new Set(units.flatMap((unit) => (unit.unchecked ? unit.id : [])));
  return attention.flatMap((item) => {
    const commands = remedies(item, heads.get(item.unit ?? '')).map((remedy) => `panefleet ${remedy}`);
    const what = `${item.unit ? `${item.unit}${unchecked.has(item.unit) ? ' (unchecked)' : ''}: ` : ''}${oneLine(item.text)}`;
    return commands.length > 0 ? [what, `  ${commands.join('  or  ')}`] : [what];
  });
}

function remedies({ kind, unit, incident }: Attention, head?: string | null): string[] {
  switch (kind) {
    case 'dialog':
      return [`attach ${unit}`];
    case 'question':
      return [`answer ${unit} TEXT`];
    case 'stalled':
      return [`send ${unit} TEXT`, `attach ${unit}`];
    case 'quiet':
      return [`peek ${unit}`];
    case 'stopped':
      return [`respawn ${unit}`];
    case 'approval':
      return [`approve ${unit} --sha ${head ? shortSha(head) : 'SHA'}`, `reject ${unit} --finding TEXT`];
    case 'merge':
      return [`merge ${unit}`];
    case 'budget':
      return [`grant ${unit} --why TEXT`];
    case 'parked':
      return [`answer ${unit} TEXT`, `unpark ${unit}`];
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
