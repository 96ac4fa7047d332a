import { fstatSync, openSync, readFileSync, type Stats, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import type * as Layout from '../components/main.tsx';
import { loadLate } from '../heap.ts';
import type { DialogShape, Shape } from '../model/shape.ts';

/** A drawing takes the place of whichever had its number, so the files never need clearing out. */
const MOST_FILES = 512;

/**
 * Gives Ink's drawing of a shape. Loading Ink takes longer than all the rest of a start, and a person's terminal
 * has few shapes, so drawings are kept beside the bundle, as its code cache is. They hold nothing of any fleet.
 */
export function openDrawings(folder: string): (shape: Shape | DialogShape) => Layout.Drawing {
  const bundle = join(folder, 'layout.cjs');
  // Held open, since an upgrade may replace or remove it before it is needed.
  const held = openSync(bundle, 'r');
  const build = stampOf(fstatSync(held));
  let layout: typeof Layout | undefined;

  function draw(shape: Shape | DialogShape): Layout.Drawing {
    layout ??= loadLate<typeof Layout>(
      stampOf(statSync(bundle, { throwIfNoEntry: false })) === build ? bundle : `/dev/fd/${held}`,
    );
    return layout.draw(shape);
  }

  return (shape) => {
    // A problem's words are the fleet's, and other users can read this folder.
    if (shape.view === 'welcome' && shape.problem) return draw(shape);
    const key = `${build} ${JSON.stringify(shape)}`;
    const file = join(folder, `.drawing-${crc32(key) % MOST_FILES}.cache`);
    return kept(file, key) ?? keep(file, key, draw(shape));
  };
}

const stampOf = (stats: Stats | undefined): string => `${stats?.ino}-${stats?.size}-${stats?.mtimeMs}`;

function kept(file: string, key: string): Layout.Drawing | undefined {
  try {
    const found = JSON.parse(readFileSync(file, 'utf8')) as { key: string; drawing: Layout.Drawing };
    return found.key === key ? found.drawing : undefined;
  } catch {
    // It is missing, or half written.
    return undefined;
  }
}

function keep(file: string, key: string, drawing: Layout.Drawing): Layout.Drawing {
  try {
    writeFileSync(file, JSON.stringify({ key, drawing }), { mode: 0o644 });
  } catch {
    // A read-only install or a full disk only starts slower.
  }
  return drawing;
}
