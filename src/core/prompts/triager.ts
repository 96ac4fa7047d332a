import type { Unit } from '../state.ts';
import { conduct, criteriaList, join, list, type PromptFacts, section, settled } from './parts.ts';

export function triagerPrompt(unit: Unit, facts: PromptFacts): string {
  return join(
    `# Triage ${unit.id}`,
    'You are a triager, in a throwaway checkout. Be sceptical: reproduce or refute the claim below before anyone writes code for it. Do not do the task, and commit nothing. Your instructions follow it.',
    section('The proposed task', facts.task),
    section('Criteria so far', criteriaList(unit.task.criteria)),
    ...settled(unit),
    section('How to work', conduct(facts.rules)),
    section(
      'How to finish',
      list([
        'If it is real and should be built: `"$PANEFLEET" verdict build --size S|M|L --evidence "HOW YOU REPRODUCED IT" --criterion "SOMETHING THAT CAN BE CHECKED"`, with one --criterion for each. Add --fix if it is a bug that a test can show.',
        'Otherwise park it, and name the decision or the fact that it waits on.',
      ]),
    ),
  );
}
