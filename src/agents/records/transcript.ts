import { unhandled } from '../../core/problem.ts';
import { plainText } from '../../core/text.ts';
import { asOne } from './conversation.ts';
import type { Entry } from './entry.ts';

/** A conversation as plain text: for each entry a heading with its time in UTC, then what was said. */
export function renderConversation(entries: Entry[]): string {
  return entries
    .flatMap((entry) => {
      const [heading, text = ''] = entry.aside ? [] : partsOf(entry);
      const time = new Date(entry.at).toISOString().replace(/\.\d+/, '');
      return heading ? plainText(`── ${heading} · ${time}\n${text}`).trimEnd() : [];
    })
    .join('\n\n');
}

function partsOf(entry: Entry): [heading?: string, text?: string] {
  switch (entry.kind) {
    case 'user':
      return ['to the agent', entry.text];
    case 'assistant':
      return ['agent', entry.text];
    case 'call':
      return [`tool ${entry.tool}`, entry.input];
    case 'result':
      return ['result', entry.text];
    case 'question': {
      const { question, options } = asOne(entry.questions);
      return ['question', [question, ...options.map((option) => `- ${option}`)].join('\n')];
    }
    case 'failure':
      return ['request failed', entry.text];
    case 'conversation':
    case 'reply':
    case 'cost':
      return [];
    default:
      return unhandled(entry);
  }
}
