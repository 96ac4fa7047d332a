/** Whether a person is there to answer. */
export const canAsk = ({ json }: { json?: boolean }): boolean =>
  !json && process.stdin.isTTY && process.stdout.isTTY;

export async function saysYes(question: string): Promise<boolean> {
  const { createInterface } = await import('node:readline/promises');
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  const answer = await terminal.question(`${question} [y/N] `).catch(() => '');
  terminal.close();
  return /^\s*y(es)?\s*$/i.test(answer);
}
