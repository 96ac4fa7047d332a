import type { Usage } from '../../core/records.ts';
import type { Entry, Reply } from '../records/entry.ts';

/** Dollars for a million tokens. */
type Price = { input: number; output: number; cacheRead?: number; cacheWrite?: number };

export type Pricing = {
  /** The user's, by model. */
  prices: Record<string, Price>;
  listPrice(reply: Reply, at: number): number | undefined;
  /** Of the login, for replies that do not say. */
  flatRate: boolean;
};

const ON_THIS_MACHINE = /^(?:ollama|lmstudio|llama\.?cpp)$/;

/** Adds up an attempt's replies. The user's price comes first, then the CLI's own account, then the list price. */
export function tallyUsage({ prices, listPrice, flatRate }: Pricing) {
  const replies = new Map<string, Reply & { at: number; listed?: { usd?: number } }>();
  const costs = new Map<string, number>();
  const priceOf = ({ model, provider }: Reply) =>
    [`${provider}/${model}`, model].flatMap((name) => (Object.hasOwn(prices, name) ? prices[name] : []))[0];

  function usdOf(reply: NonNullable<ReturnType<typeof replies.get>>): number | undefined {
    const price = priceOf(reply);
    if (price) return atPrice(reply, price);
    if (reply.usd !== undefined) return reply.usd;
    if (ON_THIS_MACHINE.test(reply.provider ?? '')) return 0;
    reply.listed ??= { usd: listPrice(reply, reply.at) };
    return reply.listed.usd;
  }

  function total(): Usage {
    const all = [...replies.values()];
    const tokens = sum(all.map(tokensOf));
    if (tokens === 0) return { tokens: null, usd: null };
    // The CLI's total is not split by reply, so each bears its share by tokens.
    const perToken = costs.size > 0 ? sum([...costs.values()]) / tokens : null;
    const bills = all.map((reply) => ({
      usd: perToken === null || priceOf(reply) ? usdOf(reply) : perToken * tokensOf(reply),
      isPaid: !(reply.flatRate ?? flatRate),
      tokens: tokensOf(reply),
    }));
    const priced = bills.flatMap(({ usd }) => usd ?? []);
    const notional = sum(bills.map(({ usd = 0, isPaid }) => (isPaid ? 0 : usd)));
    const unpriced = sum(bills.map(({ usd, isPaid, tokens }) => (isPaid && usd === undefined ? tokens : 0)));
    const usd = priced.length > 0 ? sum(priced) : null;
    return { tokens, usd, ...(notional > 0 && { notional }), ...(unpriced > 0 && { unpriced }) };
  }

  return {
    total,
    take(entry: Entry): void {
      if (entry.kind === 'cost') costs.set(entry.id, entry.usd);
      if (entry.kind === 'reply' && tokensOf(entry) > 0) replies.set(entry.id, { ...entry });
    },
  };
}

function atPrice({ tokens }: Reply, { input, output, cacheRead = input, cacheWrite = input }: Price): number {
  const millionths =
    tokens.input * input +
    tokens.output * output +
    tokens.cacheRead * cacheRead +
    tokens.cacheWrite * cacheWrite;
  return millionths / 1e6;
}

const tokensOf = ({ tokens }: Reply): number => sum(Object.values(tokens));

const sum = (amounts: number[]): number =>
  Math.round(amounts.reduce((all, each) => all + each, 0) * 1e6) / 1e6;
