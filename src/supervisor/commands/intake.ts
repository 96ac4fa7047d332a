import { otherConfigNote } from '../../config/home.ts';
import { type Command, commandSchema } from '../../core/commands.ts';
import type { PreparedCommand } from '../../core/inputs.ts';
import { refused } from '../../core/problem.ts';
import { describeFound } from '../../core/project.ts';
import { describeCap } from '../../core/rules/slots.ts';
import { type Lack, lackText } from '../../core/sandbox/explain.ts';
import type { Run } from '../../core/state.ts';
import { counted, oneLine } from '../../core/text.ts';
import type { Env } from '../../core/words.ts';
import { MARKER } from '../../panes/processes.ts';
import { type CommandMessage, parseOrRefuse, type Reply } from '../../protocol/messages.ts';
import { actorIn } from '../../protocol/sender.ts';
import { ledgerOf, markerOf } from '../../storage/places.ts';
import type { Services } from '../context.ts';
import type { CurrentRun } from '../current-run.ts';
import { aboutPowers, requirePermitted } from './actors.ts';
import { carryOut, unitsNamedIn } from './carry-out.ts';
import { aboutTarget } from './local-base.ts';
import { stopRun } from './stop.ts';

/** Commands whose client's environment the unit's panes and checks get. */
const STARTS_WORK: Command['type'][] = [
  'dispatch',
  'respawn',
  'review',
  'triage',
  'merge',
  'land',
  'reply',
  'reopen',
];

/** Takes a client's command to the run that it is for. */
export async function takeCommand(
  services: Services,
  current: CurrentRun,
  message: CommandMessage,
): Promise<Reply> {
  const { id, cwd, actor } = message;
  // An agent's CLI may give its MCP servers only a few variables, and workers need the person's keys.
  const isWhole = actor.kind !== 'coordinator' && Object.keys(message.env).length > 0;
  const env = isWhole ? message.env : { ...services.settings.latest(), ...message.env };
  const command = parseOrRefuse(commandSchema, message.command);
  const by = actor.kind === 'coordinator' ? `coordinator ${oneLine(actor.name, 80)}` : actor.name;
  // A run that cannot be read still has panes to end.
  if (command.type === 'stop')
    return { ...(await stopRun(await current.open().catch(() => null), by)), units: [] };

  await Promise.all([services.settings.settled(), current.now()?.ledger.settled()]);
  // Asked again at each point where the run may have come to be, or changed.
  const permit = () => {
    if (!current.now()?.store.hasDone(id))
      requirePermitted(services, current.now()?.store.run, message, command);
  };
  permit();
  noteEnvironment(services, current.now()?.store.run, command, env);
  const starter = { cwd, byCoordinator: actor.kind === 'coordinator' };
  if (command.type === 'init') {
    const started = await current.start({ ...command, ...starter }, id);
    const { run } = started.store;
    return startedReply(services, run, await aboutTarget(services.paths, run), await started.lookAtSandbox());
  }

  const isFirst = !current.now();
  const active = await current.ensure(starter);
  const { store } = active;
  permit();
  if (command.type !== 'trust') services.settings.requireTrusted();
  // Throws where no config has ever been readable.
  services.settings.config();
  const put = (command: PreparedCommand) => {
    permit();
    if (!store.hasDone(id)) store.feed({ type: 'command', command, by }, id);
  };
  const reply = await carryOut(active, command, { by, cwd, env, id, put });
  if (command.type === 'add') reply.message += await otherConfigNote(services.paths, cwd);
  if (!isFirst) return reply;
  const found = services.settings.foundChecks() ? [`${describeFound(services.settings.config())}.`] : [];
  return {
    ...reply,
    message: [
      reply.message,
      ...(await aboutTarget(services.paths, store.run)),
      ...found,
      ...aboutPowers(services),
    ].join('\n'),
  };
}

/** Deciding is not a worker's, whatever its client says that it is. */
export function refuseWorker(
  { paths }: Services,
  run: Run | undefined,
  { actor, env, command }: CommandMessage,
): void {
  const isMarked = [...(run?.live.values() ?? [])].some(
    (attempt) => markerOf(paths, attempt) === env[MARKER],
  );
  if (!isMarked && actor.kind !== 'worker' && actorIn(env, paths).kind !== 'worker') return;
  throw refused(
    `${oneLine(command.type, 40)} is a person's decision, and this is one of the fleet's own panes.\nTo ask for it: "$PANEFLEET" ask QUESTION`,
  );
}

/** Whoever switches autopilot on is the one who asks for all work but that which is already held. */
function noteEnvironment({ settings }: Services, run: Run | undefined, command: Command, env: Env): void {
  const autopilot = command.type === 'autopilot' ? command.on : undefined;
  for (const { id, state } of (autopilot && run?.units.values()) || [])
    if (state !== 'held') settings.forget(id);
  settings.adopt(env, { units: STARTS_WORK.includes(command.type) ? unitsNamedIn(command) : [], autopilot });
}

function startedReply({ paths, settings }: Services, run: Run, target: string[], lack?: Lack): Reply {
  const carried = run.units.size > 0 ? `, ${counted(run.units.size, 'unit')} carried over` : '';
  const lines = [
    `Run ${run.id} started: BASE ${run.base}, cap ${describeCap(run.cap)}${carried}.`,
    `Its ledger: ${ledgerOf(paths, run)}`,
    ...target,
    ...(settings.foundChecks() && settings.untrusted().length === 0
      ? [`${describeFound(settings.config())}.`]
      : []),
    ...settings.untrusted(),
    ...aboutPowers({ settings }),
    ...(run.policy.checks === null && settings.foundSetup() && settings.untrusted().length === 0
      ? ['No test command was found, so work will be unchecked. Name yours as "checks" in panefleet.json.']
      : []),
    ...run.incidents.map(({ text }) => text),
    ...(lack ? [lackText(lack)] : []),
  ];
  return { status: 0, message: lines.join('\n'), units: [] };
}
