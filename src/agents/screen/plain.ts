import { lastAbove } from './lines.ts';
import { type Layout, PRESENT, type Rule } from './rule.ts';

const YES_OR_NO = /[[(]y(?:es)?\/no?[\])][:?]?$|\(Y\)es\/\(N\)o.*:$/i;
const KEY_HINT = /\benter (?:to )?(?:confirm|continue|select|submit)\b/i;
const PICKED = /^ *[❯›>●] \d[.)] /;
const OPTION = /^ *(?:[❯›>●] )?\d[.)] /;
const PROMPT = /^[❯›](?: |$)/;

/** What any program's last line can show: a question, the end of a menu, or a prompt. */
export const plainLayout: Layout = (lines) => {
  const last = lines.at(-1) ?? '';
  if (YES_OR_NO.test(last)) return { dialog: last };
  const tail = lines.slice(-20);
  if (KEY_HINT.test(last) || (OPTION.test(last) && tail.slice(-9).some((line) => PICKED.test(line)))) {
    const menu = lastAbove(tail, tail.length, /^ *(?:[❯›>●] )?1[.)] /);
    const question = lastAbove(tail, menu < 0 ? tail.length - 1 : menu, /\?/);
    return { dialog: tail.slice(question < 0 ? Math.max(0, menu) : question).join('\n') };
  }
  return PROMPT.test(last) ? { input: last.slice(1).trim() } : {};
};

export const plainRules: Rule[] = [
  { name: 'any/question', activity: 'needs-input', when: { dialog: PRESENT } },
];
