export type Dice = ReturnType<typeof diceFrom>;

/** Every choice of a simulation comes from here, so that a seed tells the whole story. */
export function diceFrom(seed: number) {
  let state = Math.imul(seed, 0x9e3779b1);
  // Mulberry32.
  function roll(): number {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  }
  const below = (count: number): number => Math.floor(roll() * count);
  return {
    below,
    chance: (probability: number): boolean => roll() < probability,
    /** `undefined` from an empty list. */
    pick: <Item>(items: readonly Item[]): Item => items[below(items.length)] as Item,
  };
}
