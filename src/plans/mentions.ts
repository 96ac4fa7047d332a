const CLAUSE =
  /(?:^|[([.,;—–]|\s-\s)[\s*_]{0,4}(?:depends(?: on)?|after|blocked by|requires|needs)[*_]{0,2}:?[*_]{0,2}\s+([^()[\];\n]{1,2000})/gim;

/**
 * Finds the ids in clauses such as "(depends on T012, T013)" and "_Depends: 2.1_". A clause is read as far as it
 * lists ids, so "(after lunch)" names none. A range such as T003-T007 names all between.
 */
export function dependencyReader(ids: string[], idForm: RegExp): (text: string) => string[] {
  const order = new Map(ids.map((id, at) => [id, at]));
  const range = (word: string): string[] | undefined => {
    const [, from = '', to = ''] = /^(\S+?\d[a-z]?)(?:-|–|\.\.)(\S+)$/.exec(word) ?? [];
    const [first, last] = [order.get(from), order.get(to)];
    return first !== undefined && last !== undefined ? ids.slice(first, last + 1) : undefined;
  };
  return (text) =>
    [...text.matchAll(CLAUSE)].flatMap(([, clause = '']) => {
      const words = clause
        .replace(/ (?:through|to|-|–) /g, '–')
        .split(/[\s,&+/]+/)
        .map((word) => word.replace(/^[*_`#]+|[*_`.:]+$/g, ''))
        .filter((word) => word && !/^(and|tasks?)$/i.test(word));
      const found: string[] = [];
      for (const word of words) {
        const named = order.has(word) ? [word] : (range(word) ?? (idForm.test(word) ? [word] : undefined));
        // "After 3 retries" is about no task 3.
        if (!named) return found.some((id) => /^[\d.]+$/.test(id)) ? [] : found;
        found.push(...named);
      }
      return found;
    });
}
