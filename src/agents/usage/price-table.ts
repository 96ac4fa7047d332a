import { calcPrice } from '@pydantic/genai-prices';
import type { Reply } from '../records/entry.ts';

// A bundle of its own, since the table is large and many runs never need it. Nothing here fetches a newer one.

/** What a reply costs at its provider's list price, or else at that of its model's maker. */
export function listPrice({ model, provider, tokens }: Reply, at: number): number | undefined {
  const usage = {
    input_tokens: tokens.input + tokens.cacheRead + tokens.cacheWrite,
    cache_read_tokens: tokens.cacheRead,
    cache_write_tokens: tokens.cacheWrite,
    output_tokens: tokens.output,
  };
  const timestamp = new Date(at);
  // Gateways and clouds put the maker first: `openai/gpt-5.5`, `us.anthropic.claude-opus-5`.
  const bare = model.replace(/^.*\/|^(?:[a-z-]+\.)?anthropic\./, '');
  const own = provider ? calcPrice(usage, model, { providerId: provider, timestamp }) : null;
  if (own) return own.total_price;
  for (const name of [bare, ...earlierVersions(bare)]) {
    const price = calcPrice(usage, name, { timestamp });
    if (price) return price.total_price;
  }
  return undefined;
}

/** A CLI's default model is often newer than the table. For `gpt-6.2-sol` these are `gpt-6.1-sol` and `gpt-6-sol`. */
function earlierVersions(model: string): string[] {
  const [, major, minor = '0', line] = /^([a-z]+-\d+)\.(\d{1,2})(-.+|)$/.exec(model) ?? [];
  return Array.from({ length: Number(minor) }, (_, at) => `${major}${at ? `.${at}` : ''}${line}`).reverse();
}
