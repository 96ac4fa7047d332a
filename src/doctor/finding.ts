import { messageOf } from '../core/problem.ts';

/** A `note` is something missing that a fleet can do without. */
export type Finding = { name: string; result: 'ok' | 'note' | 'fail'; detail: string };

/** What `look` says; or, as the given kind of fault, what it throws. */
export async function finding(
  name: string,
  look: () => string | Promise<string>,
  fault: 'note' | 'fail' = 'fail',
): Promise<Finding> {
  try {
    return { name, result: 'ok', detail: await look() };
  } catch (error) {
    return { name, result: fault, detail: messageOf(error) };
  }
}
