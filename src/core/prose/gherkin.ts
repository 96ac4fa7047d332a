const bare = (text: string): string => text.slice(0, 40).replace(/[*_]/g, '');

export const opensScenario = (text: string): boolean =>
  /^(Scenario( Outline| Template)?|Background)\s*\d*\s*[:.]/i.test(bare(text));

export const stepOf = (text: string): string | undefined =>
  /^(given|when|then|and|but)\b/i.exec(bare(text))?.[1]?.toLowerCase();

/** Only with a capital: a wrapped line may begin with "and" too. */
export const isStep = (text: string): boolean => /^[A-Z]/.test(bare(text)) && stepOf(text) !== undefined;

/** Joins the steps of each scenario into one text. What is no step stays as it is. */
export function joinScenarios(texts: string[]): string[] {
  const joined: string[] = [];
  let stage: 'outside' | 'setting' | 'outcome' = 'outside';
  for (const [at, text] of texts.entries()) {
    const step = stepOf(text);
    const isTable = /^(\||Examples:)/.test(text);
    const follows = step === 'and' || step === 'but' || step === 'then' || isTable;
    const continues: boolean =
      stage === 'setting' ? Boolean(step) || isTable : stage === 'outcome' && follows;
    if (continues)
      joined.push(`${joined.pop()}${/[.,:;]$/.test(texts[at - 1] ?? '') || isTable ? '' : ','} ${text}`);
    else joined.push(text);
    // "When it fails, it says why" is a whole criterion, unless a step goes on from it.
    const goesOn = /^(then|and|but)$/.test(stepOf(texts[at + 1] ?? '') ?? '');
    if (opensScenario(text)) stage = 'setting';
    else if (!step && !continues) stage = 'outside';
    else if (/\bthen\b/i.test(text)) stage = 'outcome';
    else if (!continues)
      stage = (step === 'given' && stepOf(texts[at + 1] ?? '') !== 'given') || goesOn ? 'setting' : 'outside';
  }
  return joined;
}
