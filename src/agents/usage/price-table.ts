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
  return (own ?? calcPrice(usage, bare, { timestamp }))?.total_price;
}
