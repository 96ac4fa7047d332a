import type { CommandOf } from '../../core/commands.ts';
import { type Field, field, listIn } from '../model/field.ts';
import type { Action, App } from '../model/state.ts';
import { prose } from '../text/wrap.ts';
import { agentFields, agentIn, DEFAULT_AGENT } from './agent-fields.ts';
import { current } from './chosen.ts';
import { submit, vet } from './command.ts';
import { openForm } from './form.ts';
import { goToNewUnit } from './move.ts';

const KINDS: Record<string, { says: string } & Partial<Pick<CommandOf<'add'>, 'fix' | 'kind'>>> = {
  change: { says: 'it is built, checked and reviewed' },
  fix: { says: 'its tests must fail without it', fix: true },
  plan: { says: 'its builder proposes, and waits for your yes', kind: 'plan' },
  research: { says: 'the result is an answer to read, with no commits', kind: 'research' },
};

/** A task that starts at once needs only its words, so they come first. One for the backlog begins with its name. */
export const newTask =
  (when: 'now' | 'later'): Action =>
  async (app) => {
    const id = field('Id', 'line', { placeholder: 'optional: a short name, such as fix-login' });
    const prompt = field('Prompt', 'lines', { required: true, placeholder: 'what the agent is to do' });
    const criteria = field('Criteria', 'lines', { placeholder: 'optional, one to a line' });
    const kind = field('Kind', 'one', {
      options: Object.keys(KINDS),
      notes: Object.values(KINDS).map(({ says }) => says),
    });
    const { agent, model, after } = await sharedFields(app);
    const from = field('From', 'line', { placeholder: 'optional: a branch or pull request to go on from' });
    const fields =
      when === 'now'
        ? [prompt, kind, agent, model, id, ...after, from]
        : [id, prompt, criteria, agent, ...after, kind, model, from];

    openForm(
      app,
      when === 'now' ? 'New task, started at once' : 'New unit, for later',
      [],
      fields,
      async (_, values) => {
        const before = app.state;
        const { units } = await submit(app, {
          type: 'add',
          unit: values('Id') || undefined,
          prompt: values('Prompt'),
          criteria: listIn(values('Criteria')),
          ...agentIn(values),
          after: listIn(values('After')),
          from: values('From') || undefined,
          fix: KINDS[values('Kind')]?.fix,
          kind: KINDS[values('Kind')]?.kind,
          dispatch: when === 'now',
        });
        await goToNewUnit(app, before, units);
      },
    );
  };

/** Only what was changed is sent, since a new prompt voids verdicts and a new model does not. */
export const editUnit: Action = async (app) => {
  const unit = await app.data.detail(current(app).id);
  await vet(app, 'edit', [unit]);
  const text = app.data.prompt(unit);
  const { agent, model, after } = await sharedFields(app, unit.id);
  const agents = [...new Set([unit.agent ?? DEFAULT_AGENT, ...agent.options.slice(1)])];
  const fields = [
    field('Prompt', 'lines', { text, required: true }),
    { ...agent, options: agents },
    field('Model', 'line', { text: unit.model ?? '', placeholder: model.placeholder }),
    ...after.map((each) => ({ ...each, picked: unit.after })),
  ];
  const warning = unit.verdicts.length > 0 ? prose('A changed task voids its verdicts.') : [];
  openForm(app, `Edit ${unit.id}`, warning, fields, async (_, values) => {
    const changed = (name: string, was: string): string | undefined =>
      values(name) === was ? undefined : values(name);
    const waits = changed('After', unit.after.join('\n'));
    const changes = {
      prompt: changed('Prompt', text),
      agent: changed('Agent', agents[0] ?? ''),
      model: changed('Model', unit.model ?? ''),
      after: waits === undefined ? undefined : listIn(waits),
    };
    if (Object.values(changes).some((value) => value !== undefined))
      await submit(app, { type: 'edit', unit: unit.id, ...changes });
  });
};

async function sharedFields(
  app: App,
  self?: string,
): Promise<{ agent: Field; model: Field; after: Field[] }> {
  const others = app.state.fleet?.units.flatMap(({ id }) => (id === self ? [] : id)) ?? [];
  const after = field('After', 'many', { options: others, placeholder: 'optional: units to merge first' });
  return {
    ...(await agentFields(app)),
    after: others.length > 0 ? [after] : [],
  };
}
