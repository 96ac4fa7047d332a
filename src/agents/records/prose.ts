import type { Question } from './entry.ts';

const ITEM = /^ {0,3}(?:[-*•]|\*{0,2}(?:\(?(?:\d{1,2}|[a-z])[.)]|option \w{1,2}[.:)])\*{0,2}) +(?=\S)/i;
/** Code, quotations and addresses, in which a question mark asks nobody anything. */
const NOT_ITS_OWN = /`[^`\n]*`|"[^"\n]*"|“[^”\n]*”|^ *>.*|https?:\/\/\S+/gm;
const QUESTION = /[^.!?\n。]{1,500}(?:\?(?=[*_)]*(?:\s|$))|[？؟])/g;
const REQUEST =
  /\b(?:(?:let me know|tell me) (?:which|whether|what|how)|please (?:confirm|choose|pick|decide|clarify|specify|advise)|I need (?:you to (?:decide|choose|confirm)|your (?:decision|answer)))\b/i;
const OFFER = /\b(?:(?:shall|should|may|can) I|(?:like|want) me to|(?:ok|okay|ready) (?:for me )?to)\b/i;
const GO_ON =
  /\b(?:proceed|continue|go ahead|go on|carry on|keep going|commit|report|start|begin)(?: (?:with )?(?:it|this|that|these|the|now|changes|work|plan|rest|done))* ?\?|\b(?:also|as well)\b/i;
const COURTESY =
  /\banything else\b|\b(?:sounds?|looks?) (?:good|right|ok)\b|\bany (?:other |more )?questions\b/i;
const FINISHED =
  /^\W*(?:all )?(?:done|finished|implemented|fixed)\b|\b(?:is|are) (?:now )?(?:done|complete)\b|\btests (?:now )?pass/im;
const NAMES_OPTIONS =
  /\b(?:options?|ways|approach(?:es)?|choices|alternatives|either|prefer|which (?:one|of|do|would|should))\b|\bwhich\?/i;
/** What may follow a question and leave it the point of the message, such as a recommendation. */
const MOST_AFTER = 400;

/**
 * The question on which a message ends, whole, if only a person can answer it. Asking for leave to go on is
 * none, nor is an offer of more once the work is done: a reminder answers those.
 */
export function proseQuestion(message: string): Question | null {
  const lines = message.trim().split('\n');
  const own = ownWords(lines);
  const last = own.findLastIndex((line) => REQUEST.test(line) || line.match(QUESTION));
  if (last < 0) return null;
  const list = listAfter(lines, own, last) ?? listBefore(lines, own, last);
  const after = own.slice(Math.max(last + 1, list?.end ?? 0)).join('\n');
  // A heading that the rest of the message answers is rhetoric.
  if (after.length > MOST_AFTER || (!list && /^#|^\W*why\b/i.test(own[last] ?? ''))) return null;
  if (!list && !isDecision(own.slice(0, last + 1))) return null;
  const rest = list ? lines.toSpliced(list.first, list.end - list.first) : lines;
  return {
    question: rest
      .join('\n')
      .replace(/\n{3,}/g, '\n\n')
      .trim(),
    options: list?.options ?? [],
  };
}

function ownWords(lines: string[]): string[] {
  let isCode = false;
  return lines.map((line) => {
    const isFence = /^ *(?:```|~~~)/.test(line);
    if (isFence) isCode = !isCode;
    return isFence || isCode ? '' : line.replace(NOT_ITS_OWN, '…');
  });
}

function isDecision(lines: string[]): boolean {
  const closing = lines.slice(lines.lastIndexOf('') + 1).join('\n');
  const isFinished = FINISHED.test(lines.join('\n'));
  const isReal = (question: string): boolean => {
    if (COURTESY.test(question)) return false;
    return !OFFER.test(question) || /\bor\b/i.test(question) || !(isFinished || GO_ON.test(question));
  };
  return REQUEST.test(closing) || (closing.match(QUESTION) ?? []).some(isReal);
}

type List = { first: number; end: number; options: string[] };

function listAfter(lines: string[], own: string[], question: number): List | null {
  // Items that are questions themselves are no options.
  if (ITEM.test(own[question] ?? '')) return null;
  return listAt(
    lines,
    own,
    own.findIndex((line, index) => index > question && ITEM.test(line)),
  );
}

/** A list above the question is more often one of changes, so the words around it must say that it is a choice. */
function listBefore(lines: string[], own: string[], question: number): List | null {
  const isPart = (line: string) => !line.trim() || ITEM.test(line) || /^\s/.test(line);
  const intro = own.findLastIndex((line, index) => index < question && !isPart(line));
  const list = listAt(
    lines,
    own,
    own.findIndex((line, index) => index > intro && ITEM.test(line)),
  );
  return list && list.end <= question && NAMES_OPTIONS.test(`${own[intro]} ${own[question]}`) ? list : null;
}

function listAt(lines: string[], own: string[], first: number): List | null {
  if (first < 0) return null;
  const depth = (line: string) => line.search(/\S/);
  const options: string[] = [];
  let end = first;
  for (const [index, line] of lines.entries()) {
    if (index < first || !line.trim()) continue;
    if (depth(line) > depth(lines[first] ?? '')) options.push(`${options.pop()} ${line.trim()}`);
    else if (ITEM.test(own[index] ?? '')) options.push(line.replace(ITEM, ''));
    else break;
    end = index + 1;
  }
  return options.length > 1
    ? { first, end, options: options.map((text) => text.replaceAll('**', '').trim()) }
    : null;
}
