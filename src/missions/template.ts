import { CHECKPOINT_SECTIONS } from '../core/resume-packet.ts';

export const TEMPLATE_PATH = 'missions/TEMPLATE.md';

export const TEMPLATE = `---
{
  "id": "000-template",
  "objective": "",
  "verification": ["npm run test"],
  "browserVerification": false
}
---

## OBJECTIVE

<!-- One outcome that can be checked. Once the mission starts, this file cannot change. -->

## WHY

<!-- What goes wrong today, and for whom. -->

## INVARIANTS

<!-- What must still hold afterwards. -->

## IN SCOPE

## OUT OF SCOPE

## ACCEPTANCE CRITERIA

<!-- A list, one checkable statement to an item. -->

## VERIFICATION

<!-- What the commands above show. Each is "npm run <script>", "node tests/<file>" or "node scripts/<file>". -->

## BROWSER VERIFICATION

<!-- What to look at by hand, if anything. It never gates. -->

## SAFETY CONSTRAINTS

- Do not force-push, reset or discard work.
- Do not touch production secrets or data.

## STOP CONDITIONS

- The objective cannot be met within the scope: save a checkpoint that says why, and stop.

## REPORT FORMAT

Save a checkpoint after each step that you would not want to repeat, with these sections:
${CHECKPOINT_SECTIONS.slice(0, 5).join(', ')},
${CHECKPOINT_SECTIONS.slice(5).join(', ')}.

At the end, say what changed, what shows that it works and what is left.
`;
