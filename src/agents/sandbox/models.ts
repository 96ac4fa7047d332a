import { hostsIn } from '../../core/sandbox/hosts.ts';
import type { Env } from '../../core/words.ts';

/** A provider's key, the variables that point at another address for it, and its usual host. */
const PROVIDERS = [
  ['ANTHROPIC_API_KEY', ['ANTHROPIC_BASE_URL'], 'api.anthropic.com'],
  ['OPENAI_API_KEY', ['OPENAI_BASE_URL', 'OPENAI_API_BASE'], 'api.openai.com'],
  ['GEMINI_API_KEY', ['GOOGLE_GEMINI_BASE_URL'], 'generativelanguage.googleapis.com'],
  ['OPENROUTER_API_KEY', ['OPENROUTER_BASE_URL'], 'openrouter.ai'],
] as const;

/** Where a program with this environment looks for its model. */
export const modelHosts = (env: Env): string[] =>
  PROVIDERS.flatMap(([key, addresses, usual]) => {
    const given = hostsIn(addresses.map((name) => env[name]).join(' '));
    return given.length === 0 && env[key] ? [usual] : given;
  });
