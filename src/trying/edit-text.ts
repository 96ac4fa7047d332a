import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { failed } from '../core/problem.ts';
import { editCommand, editorIn } from './editors.ts';
import { ignoringInterrupts } from './interrupts.ts';

/** Lets the person change a text in their own editor. */
export async function editText(text: string, name = 'text.md'): Promise<string> {
  const editor = editorIn(process.env);
  const folder = mkdtempSync(join(tmpdir(), 'panefleet-'));
  const file = join(folder, name);
  try {
    writeFileSync(file, text);
    const [shell, ...args] = editCommand(editor, [file]);
    const { status } = await ignoringInterrupts(() => spawnSync(shell, args, { stdio: 'inherit' }));
    if (status !== 0)
      throw failed(`${editor.line} did not end well, so the text is as it was. Is $EDITOR right?`);
    return new TextDecoder().decode(readFileSync(file)).replace(/\r?\n$/, '');
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
