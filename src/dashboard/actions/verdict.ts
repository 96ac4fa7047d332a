import { cautionsOf } from '../../core/evidence.ts';
import { refused } from '../../core/problem.ts';
import { counted, oneLine, shortSha } from '../../core/text.ts';
import type { UnitView } from '../../core/view/types.ts';
import { diffCaution, shownSha, unsentComments } from '../diff/verdict.ts';
import { field } from '../model/field.ts';
import type { Action, App } from '../model/state.ts';
import { type Line, span } from '../text/line.ts';
import { prose } from '../text/wrap.ts';
import { chosen, current, named } from './chosen.ts';
import { send, submit, vet } from './command.ts';
import { confirm } from './dialog.ts';
import { openForm } from './form.ts';
import { confirmStep } from './units.ts';

type Head = { unit: string; sha: string; title: string; comments: ReturnType<typeof unsentComments> };

export const approve: Action = (app) => pass(app, 'approve');

export const land: Action = (app) => pass(app, 'land');

async function pass(app: App, type: 'approve' | 'land'): Promise<void> {
  const units = chosen(app);
  const heads = headsOf(app, units);
  const requests = heads.map(({ unit, sha }) => ({ type, unit, sha }));
  await vet(
    app,
    type,
    heads.map(({ unit, sha }) => ({ id: unit, sha })),
  );
  const unsent = heads.flatMap(({ comments }) => comments.texts).length;
  const details = await Promise.all(units.map(({ id }) => app.data.detail(id)));
  const cautions = prose(
    ...details.flatMap(({ id, evidence }) =>
      cautionsOf(evidence).flatMap(([heading, lines]) => [`${id}, ${heading.toLowerCase()}:`, ...lines]),
    ),
    ...units.map(({ id, unchecked }) => (unchecked ? `${id} is unchecked: no check has run on it.` : null)),
    unsent > 0 ? `This leaves ${counted(unsent, 'comment')} unsent.` : null,
    diffCaution(app.state),
  );
  const verb = type === 'land' ? 'Land' : 'Approve';
  const then =
    type === 'land'
      ? `It is approved, and goes into ${app.state.fleet?.run.base} if the checks pass on the result.`
      : null;
  confirm(app, `${verb} ${named(units)}?`, [...heads.map(headLine), ...prose(then), ...cautions], () =>
    send(app, ...requests),
  );
}

/** The comments on a head's lines go with it as findings. */
export const reject: Action = async (app) => {
  const units = chosen(app);
  const heads = headsOf(app, units);
  await vet(
    app,
    'reject',
    heads.map(({ unit, sha }) => ({ id: unit, sha })),
  );
  const text = heads.flatMap((head) => [
    headLine(head),
    ...prose(...head.comments.texts.map((finding) => `» ${finding}`)),
  ]);
  const required = heads.some(({ comments }) => comments.texts.length === 0);
  const placeholder = required ? 'what the next builder is to mend' : 'optional: anything more';
  openForm(
    app,
    `Reject ${named(units)}`,
    text,
    [field('Finding', 'lines', { required, placeholder })],
    async (_, values) => {
      const typed = /\S/.test(values('Finding')) ? [values('Finding')] : [];
      const requests = heads.map((head) => ({
        type: 'reject' as const,
        unit: head.unit,
        sha: head.sha,
        findings: [...head.comments.texts, ...typed],
      }));
      await submit(app, ...requests);
      for (const { comments } of heads) comments.sent();
    },
  );
};

/** In a diff it is the head on screen that is merged, and not whichever has been reviewed by then. */
export const merge: Action = (app) =>
  shownSha(app.state) && current(app).state === 'reviewed'
    ? land(app)
    : confirmStep(
        app,
        'merge',
        'Merge',
        `The reviewed head goes into ${app.state.fleet?.run.base}, if the checks pass on the result.`,
      );

/** The heads that a verdict is given on: in a diff, the one that it shows, whatever the unit's is by now. */
function headsOf(app: App, units: UnitView[]): Head[] {
  return units.map(({ id, headSha, state, title }) => {
    const sha = shownSha(app.state) ?? headSha;
    if (!sha) throw refused(`${id} has no head to judge yet: it is ${state}.`);
    return { unit: id, sha, title, comments: unsentComments(app, id) };
  });
}

const headLine = ({ unit, sha, title }: Head): Line => [
  span(unit, 'bold'),
  span(` at ${shortSha(sha)}`, 'accent'),
  span(` ${oneLine(title, 100)}`, 'dim'),
];
