/** Runs `compute` again only when an argument is not the very one of the last call. */
export function rememberLast<Args extends unknown[], Value>(
  compute: (...args: Args) => Value,
): (...args: Args) => Value {
  let last: { args: Args; value: Value } | undefined;
  return (...args) => {
    if (!last?.args.every((arg, index) => arg === args[index])) last = { args, value: compute(...args) };
    return last.value;
  };
}

/** Runs `compute` once for each object, so that one fleet's turn does not put out another's. */
export function rememberEach<Key extends object, Value>(
  compute: (key: Key) => Value,
  none: NoInfer<Key>,
): (key: Key | undefined) => Value {
  const values = new WeakMap<Key, Value>();
  return (key = none) => {
    const value = values.get(key) ?? compute(key);
    values.set(key, value);
    return value;
  };
}
