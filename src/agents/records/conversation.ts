import { unhandled } from '../../core/problem.ts';
import type { Entry, Question } from './entry.ts';
import { proseQuestion } from './prose.ts';

export type Asked = Question & { via: 'prose' | 'tool'; at: number };
type Failure = Extract<Entry, { kind: 'failure' }>;

/** Where an attempt's conversation stands. */
export type Standing = {
  isSpokenTo: boolean;
  /** When its model last answered. */
  answeredAt: number;
  /** The model's text, if nothing has come after it. */
  lastWords: string;
  /** The calls that have no result yet. */
  running: number;
  /** A call of the question tool that has no answer. The results of `ahead` earlier calls come before its own. */
  open: (Asked & { ahead: number; async?: boolean }) | null;
  /** The last request's, if nothing has come after it. */
  failure: Failure | null;
};

export const UNSPOKEN: Standing = {
  isSpokenTo: false,
  answeredAt: 0,
  lastWords: '',
  running: 0,
  open: null,
  failure: null,
};

export function standingAfter(before: Standing, entry: Entry): Standing {
  if (entry.aside) return before;
  const { open, running } = before;
  const answered = { ...before, answeredAt: entry.at, lastWords: '', failure: null };
  switch (entry.kind) {
    case 'user':
      return { ...UNSPOKEN, isSpokenTo: true, answeredAt: before.answeredAt };
    case 'assistant':
      return {
        ...answered,
        running: 0,
        open: open?.async ? open : null,
        lastWords: `${before.lastWords}\n\n${entry.text}`.trim(),
      };
    case 'call':
      return { ...answered, running: running + 1 };
    case 'question':
      return {
        ...answered,
        open: { ...asOne(entry.questions), via: 'tool', at: entry.at, ahead: running, async: entry.async },
      };
    case 'result': {
      const staysOpen = open && (open.async || open.ahead > 0);
      return {
        ...before,
        running: Math.max(0, running - 1),
        open: staysOpen ? { ...open, ahead: open.ahead - 1 } : null,
      };
    }
    case 'failure':
      return { ...before, lastWords: '', failure: entry };
    case 'conversation':
    case 'reply':
    case 'cost':
      return before;
    default:
      return unhandled(entry);
  }
}

/** The question that it would be waiting on, were it waiting. */
export function questionOf({ open, lastWords, answeredAt }: Standing): Asked | null {
  if (open?.question) return open;
  const prose = proseQuestion(lastWords);
  return prose && { ...prose, via: 'prose', at: answeredAt };
}

/** Several questions at once get one answer, so each keeps its options in the text. */
export function asOne(questions: Question[]): Question {
  if (questions.length === 1 && questions[0]) return questions[0];
  const texts = questions.map(({ question, options }, place) =>
    [`${place + 1}. ${question}`, ...options.map((option) => `   - ${option}`)].join('\n'),
  );
  return { question: texts.join('\n'), options: [] };
}
