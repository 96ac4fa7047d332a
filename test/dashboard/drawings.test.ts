import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openDrawings } from '../../src/dashboard/frames/drawings.ts';
import { replaceFile } from '../../src/files/replace.ts';
import { scratch } from '../support/repo.ts';

/** A stand-in for Ink's bundle, which signs each drawing with its build and counts them. */
function install(folder, build) {
  const draw = `(shape) => ({ lines: ['${build}', shape.width, shape.problem ?? '', ++count] })`;
  replaceFile(join(folder, 'layout.cjs'), `let count = 0; exports.draw = ${draw};`);
  return folder;
}

const dialog = (width) => ({ view: 'dialog', width, height: 10 });
const keptIn = (folder) =>
  readdirSync(folder).flatMap((name) => (name.startsWith('.drawing-') ? join(folder, name) : []));

test('a shape is drawn once for each build, however many dashboards show it', () => {
  const folder = install(scratch(), 'old');
  const first = openDrawings(folder);
  first(dialog(40));
  expect(first(dialog(41)).lines).toEqual(['old', 41, '', 2]);
  expect(openDrawings(folder)(dialog(41)).lines).toEqual(['old', 41, '', 2]);
  expect(openDrawings(install(folder, 'new'))(dialog(41)).lines).toEqual(['new', 41, '', 1]);
});

test('the files are bounded, and shapes that share one are not taken for each other', () => {
  const folder = install(scratch(), 'only');
  const drawingOf = openDrawings(folder);
  const widths = Array.from({ length: 600 }, (_, width) => width);
  expect(widths.map((width) => drawingOf(dialog(width)).lines[1])).toEqual(widths);
  expect(keptIn(folder).length).toBeLessThanOrEqual(512);
});

test('a drawing that is half written is made again', () => {
  const folder = install(scratch(), 'only');
  const drawingOf = openDrawings(folder);
  drawingOf(dialog(40));
  const [file] = keptIn(folder);
  writeFileSync(file, readFileSync(file).subarray(0, -5));
  expect(drawingOf(dialog(40)).lines).toEqual(['only', 40, '', 2]);
});

test.for([
  ['replaced', (folder) => install(folder, 'new')],
  ['removed', (folder) => rmSync(folder, { recursive: true })],
])('an open dashboard keeps to its own build once that is %s', ([, upgrade]) => {
  const folder = install(scratch(), 'old');
  const drawingOf = openDrawings(folder);
  upgrade(folder);
  expect(drawingOf(dialog(40)).lines[0]).toBe('old');
});

test("a fleet's problem is not kept where other users can read it", () => {
  const folder = install(scratch(), 'only');
  const shape = { view: 'welcome', width: 80, height: 24, problem: '/private/journal is damaged' };
  expect(openDrawings(folder)(shape).lines[2]).toBe(shape.problem);
  expect(keptIn(folder)).toEqual([]);
});
