import type { Head } from './records.ts';

type Said = Pick<Head, 'title' | 'description'> & { subject?: string };

/**
 * The title and description of a unit's whole work. A repair's summary tells only of the repair, so what an earlier
 * head said stands until its builder says otherwise. `subject` is a commit's, for a builder that proposes no title.
 */
export function proposalOf(earlier: Head | null, said: Said): Pick<Head, 'title' | 'description'> {
  const title = said.title ?? earlier?.title ?? said.subject;
  const description = said.description ?? earlier?.description ?? earlier?.summary;
  return { ...(title && { title }), ...(description && { description }) };
}

/** Of a branch's subjects, oldest first. A fix begins with its failing test, which is not what it is about. */
export const leadingSubject = (subjects: string[]): string | undefined =>
  subjects.find((subject) => !/^(add (a )?)?(failing )?tests?\b/i.test(subject)) ?? subjects[0];
