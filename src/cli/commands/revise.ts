import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Command } from 'commander';
import { messageOf, Problem } from '../../core/problem.ts';
import { editText } from '../../trying/edit-text.ts';
import { defineReporting } from '../define.ts';
import { nameOf, readText } from '../input.ts';
import { type JsonOption, print, warn } from '../output.ts';
import { sendCommand } from '../send-command.ts';
import { canAsk, saysYes } from '../terminal.ts';
import { once } from '../values.ts';
import { proposalOf } from './goals.ts';

export function registerRevise(program: Command): void {
  defineReporting(program, 'revise <goal>', 'Edits a proposal, in $VISUAL or $EDITOR.', [
    'revise invoices',
    'revise invoices --file units.json',
  ])
    .option('--file <file>', 'replace it with the plan JSON of a file, or of stdin with -', once)
    .action(revise);
}

async function revise(unit: string, options: JsonOption & { file?: string }): Promise<void> {
  const { parseProposal } = await import('../../core/goals/parse.ts');
  const { file } = options;
  if (file !== undefined)
    return sendCommand(
      { type: 'revise', unit, ...parseProposal(await readText(file), nameOf(file)) },
      options,
    );
  const { plan: shown, version } = (await proposalOf(unit)).proposal;
  const before = JSON.stringify(shown, null, 2);
  for (let draft = before; ; ) {
    draft = await editText(draft, 'proposal.json');
    if (draft === before && !options.json) return print('Nothing was changed.');
    try {
      return await sendCommand(
        { type: 'revise', unit, version, plan: parseProposal(draft, 'Your text').plan },
        options,
      );
    } catch (error) {
      warn(messageOf(error));
      const status = error instanceof Problem ? error.status : 1;
      if (status === 2 && canAsk(options) && (await saysYes('Edit it again?'))) continue;
      const kept = join(mkdtempSync(join(tmpdir(), 'panefleet-')), 'proposal.json');
      writeFileSync(kept, `${draft}\n`);
      throw new Problem(
        status,
        `Your text is kept. When it is mended: panefleet revise ${unit} --file ${kept}`,
      );
    }
  }
}
