import { listAt, type Table, tableAt, textAt } from '../table.ts';
import type { Question } from './entry.ts';

export const timeOf = (record: Table): number => Date.parse(textAt(record, 'timestamp') ?? '') || 0;

/** Content is a text, or a list of blocks of which some hold text. */
export function textIn(content: unknown): string {
  if (typeof content === 'string') return content;
  return listAt(content)
    .flatMap((block) => textAt(block, 'text') ?? [])
    .join('\n');
}

/** A tool's arguments with their texts as they are: escaped as JSON, a secret would not be recognised. */
export function inputIn(input: unknown): string {
  if (typeof input !== 'object' || input === null) return String(input ?? '');
  if (Array.isArray(input)) return input.map(inputIn).join('\n');
  return Object.entries(input)
    .map(([name, value]) => `${name}: ${inputIn(value)}`)
    .join('\n');
}

/** The argument of a question tool. The CLIs differ only in what they call its fields. */
export function questionsIn(input: unknown): Question[] {
  return listAt(input, 'questions').map((asked) => ({
    question: textAt(asked, 'question') ?? textAt(asked, 'title') ?? '',
    options: listAt(asked, 'options').map((option) => {
      if (typeof option === 'string') return option;
      const { label, description } = tableAt(option);
      return [label, description].filter(Boolean).join(': ');
    }),
  }));
}

/** For a CLI that records a thing again whenever it changes. The function is true once for each key. */
export function newsFilter(): (key: string) => boolean {
  const told = new Set<string>();
  return (key) => !told.has(key) && Boolean(told.add(key));
}
