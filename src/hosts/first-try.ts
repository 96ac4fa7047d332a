/** `tried` settles at the first call of `heard`. */
export function firstTry(): { tried: Promise<void>; heard(): void } {
  let heard = () => {};
  const tried = new Promise<void>((resolve) => {
    heard = resolve;
  });
  return { tried, heard };
}
