import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import type { Test } from '../core/tests/names.ts';
import { plainText } from '../core/text.ts';

const MOST_BYTES = 64 * 1024 * 1024;

const savedSchema = z.array(
  z.object({ file: z.string(), name: z.string(), result: z.enum(['passed', 'failed', 'skipped']) }),
);

type Sources = {
  checkout: string;
  /** Where the reporters that we arranged wrote. */
  folder: string;
  logs: string[];
  /** The XML files that the checks left in the checkout. */
  leftXml(): Promise<string[]>;
};

/** Every test that a run of the checks named. What cannot be read names none. */
export async function readResults({ checkout, folder, logs, leftXml }: Sources): Promise<Test[]> {
  const saved = readdirSync(folder).map((name) => join(folder, name));
  const each = async (files: string[], read: (text: string) => Test[] | Promise<Test[]>) => {
    const readOne = async (file: string) =>
      statSync(file).size > MOST_BYTES ? [] : read(readFileSync(file, 'utf8'));
    return (await Promise.all(files.map((file) => readOne(file).catch(() => [])))).flat();
  };
  const arranged = [
    ...(await each(
      saved.filter((file) => file.endsWith('.json')),
      (text) => savedSchema.parse(JSON.parse(text)),
    )),
    ...(await each(
      saved.filter((file) => file.endsWith('.xml')),
      fromJunit,
    )),
  ];
  // These would only say the same again.
  const others =
    arranged.length > 0 ? [] : [...(await each(logs, fromTap)), ...(await each(await leftXml(), fromJunit))];
  const plain = (text: string) => text.replaceAll(`${checkout}/`, '').replace(/^file:\/\//, '');
  return [...arranged, ...others, ...(await each(logs, fromCargoAndGo))].map(({ file, name, result }) => ({
    file: plain(file),
    name: plain(name),
    result,
  }));
}

type Element = { testcase?: Element[]; testsuite?: Element[]; testsuites?: Element[] } & Record<
  string,
  unknown
>;

async function fromJunit(text: string): Promise<Test[]> {
  if (!text.includes('<testcase')) return [];
  const { XMLParser } = await import('fast-xml-parser');
  const parser = new XMLParser({
    ignoreAttributes: false,
    isArray: (name) => /^test(case|suites?)$/.test(name),
    processEntities: false,
  });
  const casesIn = ({ testcase = [], testsuite = [], testsuites = [] }: Element): Element[] => [
    ...testcase,
    ...[...testsuite, ...testsuites].flatMap(casesIn),
  ];
  return casesIn(parser.parse(text)).map((test) => ({
    file: String(test['@_classname'] ?? ''),
    name: String(test['@_name'] ?? ''),
    result: 'failure' in test || 'error' in test ? 'failed' : 'skipped' in test ? 'skipped' : 'passed',
  }));
}

async function fromTap(log: string): Promise<Test[]> {
  if (!/^(not )?ok \d/m.test(log)) return [];
  const { Parser } = await import('tap-parser');
  const tests: Test[] = [];
  // A log may hold the output of many programs, each of which numbers its tests from 1.
  for (const stream of plainText(log).split(/^(?:TAP version \d+|1\.\.\d+.*)$/m)) {
    const parser = new Parser();
    parser.on('result', ({ ok, skip, todo, fullname, id }) => {
      tests.push({
        file: '',
        name: fullname || `test ${id}`,
        result: skip || todo ? 'skipped' : ok ? 'passed' : 'failed',
      });
    });
    parser.end(stream);
  }
  return tests;
}

const RESULTS: Record<string, Test['result']> = {
  ok: 'passed',
  PASS: 'passed',
  ignored: 'skipped',
  SKIP: 'skipped',
};

function fromCargoAndGo(log: string): Test[] {
  const text = plainText(log);
  // The name of a doc test holds its line, which any edit above it changes.
  const cargo = text.matchAll(
    /^test (?<name>.+?)(?: \(line \d+\).*?)?(?: - should panic)? \.\.\. (?<said>ok|ignored|FAILED)\b/gm,
  );
  const go = text.matchAll(/^ *--- (?<said>PASS|SKIP|FAIL): (?<name>\S+) \(/gm);
  return [...cargo, ...go].map(({ groups: { name = '', said = '' } = {} }) => ({
    file: '',
    name,
    result: RESULTS[said] ?? 'failed',
  }));
}
