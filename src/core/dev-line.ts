import { managerOf, type Top } from './project.ts';
import { readPackage } from './tests/judges.ts';

/** The project's own command to run itself, where it has a usual one. */
export function findDevLine(top: Top): string | null {
  const { scripts } = readPackage(top.get('package.json') ?? '');
  const script = ['dev', 'start'].find((name) => typeof scripts?.[name] === 'string');
  if (script) return `${managerOf(top)} run ${script}`;
  return top.has('manage.py') ? 'python3 manage.py runserver "$PORT"' : null;
}
