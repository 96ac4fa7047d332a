const bare = (text: string): string => text.slice(0, 40).replace(/[*_]/g, '');

export const opensScenario = (text: string): boolean =>
  /^(Scenario( Outline| Template)?|Background)\s*\d*\s*[:.]/i.test(bare(text));

const stepOf = (text: string): string | undefined =>
  /^(given|when|then|and|but)\b/i.exec(bare(text))?.[1]?.toLowerCase();

/** Only with a capital: a wrapped line may begin with "and" too. */
export const isStep = (text: string): boolean => /^[A-Z]/.test(bare(text)) && stepOf(text) !== undefined;

export const isExample = (text: string): boolean => /^(\||Examples:)/.test(text);

export type Said = { text: string; isProse: boolean };

const STAGES = ['given', 'when', 'then'];

/** Joins the steps of each scenario into one. "When it fails, it says why" leads to no Then, and stays as it is. */
export function joinScenarios(all: Said[]): Said[] {
  const runs: { parts: Said[]; isNamed: boolean; stage: number | null }[] = [];
  for (const said of all) {
    const step = stepOf(said.text);
    const stage = /\bthen\b/i.test(said.text) ? STAGES.length - 1 : STAGES.indexOf(step ?? '');
    const run = runs.at(-1);
    const adds = step === 'and' || step === 'but' || isExample(said.text);
    const advances = step && (run?.isNamed || STAGES.indexOf(step) > (run?.stage ?? 0));
    if (run && run.stage !== null && (adds || advances)) {
      run.parts.push(said);
      run.stage = Math.max(run.stage, stage);
    } else {
      const isNamed = opensScenario(said.text);
      runs.push({ parts: [said], isNamed, stage: isNamed || (step && !adds) ? stage : null });
    }
  }
  return runs.flatMap(({ parts, isNamed, stage }) => {
    if (!isNamed && stage !== STAGES.length - 1) return parts;
    const text = parts.map(({ text }, at) =>
      at === parts.length - 1 || /[.,:;|]$/.test(text) ? text : `${text},`,
    );
    return { text: text.join(' '), isProse: false };
  });
}
