import * as z from 'zod';
import { said } from '../core/schema.ts';
import { idField, type Json, listField, wordsField } from './json.ts';
import { background, joined, titled } from './prose.ts';
import type { Reading, Source } from './source.ts';
import { inTurn } from './waves.ts';

const storySchema = z.object({
  id: idField,
  title: said,
  description: wordsField,
  acceptanceCriteria: listField(said),
  priority: z.number().nullish(),
  passes: z.boolean().nullish(),
  notes: wordsField,
  dependsOn: z.array(idField).nullish(),
  dependencies: z.array(idField).nullish(),
});
const prdSchema = z.object({
  branchName: wordsField,
  description: wordsField,
  userStories: z.array(storySchema),
});

/** ralph builds one story at a time, by priority, and each may rest on those before. Some files state a graph instead. */
export function readRalph({ name }: Source, json: Json): Reading {
  const { branchName, description, userStories } = json.as(prdSchema);
  const tasks = userStories
    .map((story, at) => ({ ...story, at: json.at(['userStories', at, 'id']) }))
    .sort((a, b) => (a.priority ?? Number.MAX_VALUE) - (b.priority ?? Number.MAX_VALUE))
    .map((story) => ({
      id: story.id,
      title: story.title,
      at: story.at,
      description: joined(story.description, titled('Notes', story.notes)),
      criteria: story.acceptanceCriteria,
      after: story.dependsOn ?? story.dependencies ?? [],
      done: story.passes === true,
    }));
  if (tasks.every(({ after }) => after.length === 0)) inTurn(tasks.map((task) => [task]));
  return {
    format: 'ralph',
    // Each feature overwrites prd.json, and counts from US-001 again.
    name: branchName ? `${name} (${branchName})` : name,
    identity: 'title-or-id',
    background: background(name, titled('The whole feature', description)),
    tasks,
  };
}
