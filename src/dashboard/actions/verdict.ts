import { cautionsOf } from '../../core/evidence.ts';
import { refused } from '../../core/problem.ts';
import { counted, oneLine, shortSha } from '../../core/text.ts';
import type { UnitView } from '../../core/view/types.ts';
import { diffCaution, shownSha, unsentComments } from '../diff/verdict.ts';
import { field } from '../model/field.ts';
import type { Action, App } from '../model/state.ts';
import { type Line, span } from '../text/line.ts';
import { prose } from '../text/wrap.ts';
import { chosen, named, send, submit } from './command.ts';
import { confirm } from './dialog.ts';
import { openForm } from './form.ts';
import { confirmStep } from './units.ts';

type Head = { unit: string; sha: string; title: string; comments: ReturnType<typeof unsentComments> };

export const approve: Action = async (app) => {
  const units = chosen(app);
  const heads = headsOf(app, units);
  const unsent = heads.flatMap(({ comments }) => comments.texts).length;
  const details = await Promise.all(units.map(({ id }) => app.data.detail(id)));
  const cautions = prose(
    ...details.flatMap(({ id, evidence }) =>
      cautionsOf(evidence).flatMap(([heading, lines]) => [`${id}, ${heading.toLowerCase()}:`, ...lines]),
    ),
    ...units.map(({ id, unchecked }) => (unchecked ? `${id} is unchecked: no check has run on it.` : null)),
    unsent > 0 ? `Approving leaves ${counted(unsent, 'comment')} unsent.` : null,
    diffCaution(app.state),
  );
  confirm(app, `Approve ${named(units)}?`, [...heads.map(headLine), ...cautions], () => {
    send(app, ...heads.map(({ unit, sha }) => ({ type: 'approve' as const, unit, sha })));
  });
};

/** The comments on a head's lines go with it as findings. */
export const reject: Action = (app) => {
  const units = chosen(app);
  const heads = headsOf(app, units);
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

export const merge: Action = (app) =>
  confirmStep(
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
