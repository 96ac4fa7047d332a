import { messageOf, Problem } from '../core/problem.ts';
import { oneLine } from '../core/text.ts';

type FaultKind =
  /** Waiting may mend these. */
  | 'rate-limit'
  | 'unavailable'
  /** A person mends these, for every request at once. */
  | 'token'
  | 'setup'
  /** GitHub's answer to this one request. */
  | 'missing'
  | 'refused';

/** What went wrong with GitHub, by name. It holds no request, so it cannot hold the token. */
export class Fault extends Problem {
  constructor(
    readonly kind: FaultKind,
    message: string,
    /** When a rate limit ends. */
    readonly retryAt = 0,
  ) {
    super(1, message);
  }
}

export const isFault = (error: unknown, ...kinds: FaultKind[]): error is Fault =>
  error instanceof Fault && kinds.includes(error.kind);

export function unlessMissing(error: unknown): null {
  if (isFault(error, 'missing')) return null;
  throw error;
}

type Failure = {
  status?: number;
  errors?: { type?: string }[];
  headers?: Record<string, string>;
  response?: { headers?: Record<string, string>; data?: { message?: string; errors?: Reason[] } };
};
type Reason = string | { message?: string; field?: string; code?: string };

/** Names an error of Octokit's, from REST or GraphQL. */
export function faultOf(error: unknown, request: string, token: string, variables: string[]): Fault {
  if (error instanceof Fault) return error;
  const { status: http, response, errors = [], headers = response?.headers ?? {} } = error as Failure;
  const said = oneLine(wordsOf(error).replaceAll(token, '[token]'), 300).replace(/\.$/, '');

  if (http === 401) {
    const mend = `Renew it (${variables.join(', ')} or gh auth login), then run: panefleet resume`;
    return new Fault('token', `GitHub rejected the token (401 ${said}). ${mend}`);
  }
  const spent = headers['x-ratelimit-remaining'] === '0';
  if (http === 429 || (http === 403 && spent) || (http !== 422 && /\brate limit/i.test(said))) {
    const reset = spent ? Number(headers['x-ratelimit-reset']) * 1000 + 1000 : 0;
    const wait = Number(headers['retry-after']) * 1000;
    const retryAt = wait ? Date.now() + wait : reset > Date.now() ? reset : Date.now() + 60_000;
    const time = new Date(retryAt).toISOString().slice(11, 19);
    return new Fault('rate-limit', `GitHub's rate limit is used up. It allows more at ${time}Z.`, retryAt);
  }
  if (http === 404 || http === 410 || errors.some(({ type }) => type === 'NOT_FOUND')) {
    const mend = 'Check the name, and that the token may see it.';
    return new Fault('missing', `GitHub found nothing for ${request}. ${mend}`);
  }
  if (http === undefined ? errors.length > 0 : http < 500 && http !== 408) {
    const needed = /not accessible/.test(said) && headers['x-accepted-github-permissions'];
    const mend = needed ? ` Give the token the permission ${oneLine(needed, 200)}.` : '';
    return new Fault('refused', `GitHub refused ${request}: ${said}.${mend}`);
  }
  const cause = response && http ? `${http} ${said}` : said;
  return new Fault('unavailable', `GitHub did not answer ${request}: ${cause.trim()}.`);
}

function wordsOf(error: unknown): string {
  const data = (error as Failure).response?.data;
  // A proxy's error page is not worth quoting.
  if (typeof data === 'string') return '';
  if (!data?.message) return messageOf(error);
  const reasons = (data.errors ?? []).map((reason) =>
    typeof reason === 'string' ? reason : (reason.message ?? `${reason.field} ${reason.code}`),
  );
  return [data.message, ...reasons].join(': ');
}
