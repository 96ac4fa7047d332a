import type { SavedConfig } from '../../core/config.ts';
import { failed } from '../../core/problem.ts';
import { BUILT_IN_AGENTS } from '../../core/words.ts';

/** A CLI takes these for a model, and records the name of the one that answered. */
const ALIASES = ['auto', 'default', 'opus', 'opusplan', 'sonnet', 'haiku', 'pro', 'flash', 'flash-lite'];
/** No model is this cheap by the million, and every one is cheaper by the token. */
const LEAST_RATE = 0.001;

/** The models that `prices` names, if each entry can ever apply. */
export function describePrices({ prices, agents }: SavedConfig): string {
  const models = Object.values(agents).flatMap(({ model }) => model ?? []);
  const faults = Object.entries(prices).flatMap(([name, price]) => {
    const meant = models.find((model) => model !== name && model.toLowerCase() === name.trim().toLowerCase());
    const isAgent = !models.includes(name) && [...BUILT_IN_AGENTS, ...Object.keys(agents)].includes(name);
    if (meant && !models.includes(name)) return `"${name}" matches no model. Did you mean "${meant}"?`;
    if (isAgent || ALIASES.includes(name) || /^$|^\s|\s$|[*?]/.test(name)) {
      return `"${name}" matches no model. Give the model's full name, as its provider has it.`;
    }
    const isByToken = Object.values(price).some((rate) => rate > 0 && rate < LEAST_RATE);
    return isByToken ? `"${name}" looks like a price for one token. Give dollars for a million.` : [];
  });
  if (faults.length > 0) throw failed(faults.join('\n'));
  return Object.keys(prices).join(', ');
}
