import type { Entry, Question } from './entry.ts';
import { proseQuestion } from './prose.ts';

type Asked = Question & { via: 'prose' | 'tool' };
type Failure = Extract<Entry, { kind: 'failure' }>;

/** Where an attempt's conversation stands. */
export type Standing = {
  isSpokenTo: boolean;
  /** When its model last answered. */
  answeredAt: number;
  /** The model's text, if nothing has come after it. */
  lastWords: string;
  /** A call of the question tool that has no answer. */
  open: (Asked & { at: number; async?: boolean }) | null;
  /** The last request's, if nothing has come after it. */
  failure: Failure | null;
};

export const UNSPOKEN: Standing = {
  isSpokenTo: false,
  answeredAt: 0,
  lastWords: '',
  open: null,
  failure: null,
};

export function standingAfter(before: Standing, entry: Entry): Standing {
  if (entry.aside) return before;
  const answered = { ...before, answeredAt: entry.at, lastWords: '', failure: null };
  switch (entry.kind) {
    case 'user':
      return { ...UNSPOKEN, isSpokenTo: true, answeredAt: before.answeredAt };
    case 'assistant':
      return { ...answered, lastWords: `${before.lastWords}\n\n${entry.text}`.trim() };
    case 'call':
      return answered;
    case 'question':
      return {
        ...answered,
        open: { ...asOne(entry.questions), via: 'tool', at: entry.at, async: entry.async },
      };
    case 'result':
      return before.open?.async ? before : { ...before, open: null };
    case 'failure':
      return { ...before, lastWords: '', failure: entry };
    default:
      return before;
  }
}

/** The question that it would be waiting on, were it waiting. */
export function questionOf({ open, lastWords }: Standing): Asked | null {
  if (open?.question) return { question: open.question, options: open.options, via: open.via };
  const prose = proseQuestion(lastWords);
  return prose && { ...prose, via: 'prose' };
}

/** Several questions at once get one answer, so each keeps its options in the text. */
export function asOne(questions: Question[]): Question {
  if (questions.length === 1 && questions[0]) return questions[0];
  const texts = questions.map(({ question, options }, place) =>
    [`${place + 1}. ${question}`, ...options.map((option) => `   - ${option}`)].join('\n'),
  );
  return { question: texts.join('\n'), options: [] };
}
