import type { Confirmed } from '../../core/delivery/inputs.ts';
import { assistPrompt } from '../../core/github/assist-prompt.ts';
import { findingsToConfirm } from '../../core/github/assists.ts';
import { confirm, pathOf } from '../../core/github/quotes.ts';
import { failed } from '../../core/problem.ts';
import type { PromptFacts } from '../../core/prompts/parts.ts';
import type { Unit } from '../../core/state.ts';
import { diffBetween, fileAt } from '../../git/diff.ts';
import type { Context } from '../context.ts';

export async function composeAssistPrompt(
  { paths, store }: Context,
  unit: Unit,
  facts: PromptFacts,
  maxBytes: number,
): Promise<string> {
  const { assist } = unit.github;
  if (!assist) throw failed('its rival pull request is gone');
  const from = store.run.baseSha;
  const { text, cut } = await diffBetween(paths.root, { from, to: assist.sha, mergeBase: true, maxBytes });
  return assistPrompt(facts, { ...assist, from, diff: text, cut });
}

/** A reviewer's word is not enough here either: git is asked for each line that it quotes. */
export async function confirmFindings({ paths, store }: Context, unit: Unit, sha: string): Promise<void> {
  const said = findingsToConfirm(unit) ?? [];
  const findings: Confirmed[] = [];
  for (const finding of said) {
    const path = pathOf(finding);
    const file = path && (await fileAt(paths.root, sha, path));
    const confirmed = file && confirm(finding, file);
    if (confirmed) findings.push(confirmed);
  }
  store.feed({
    type: 'github/confirmed',
    unit: unit.id,
    sha,
    findings,
    unconfirmed: said.length - findings.length,
  });
}
