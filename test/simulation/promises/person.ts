import { Broken, type Watch } from './watch.ts';

/** Promise 14. That their commits are still verified is part of promise 5. */
export function personOutranks(): Watch {
  const handMade = new Set<string>();
  return {
    decided({ input, events, run }) {
      const command = input.type === 'command' ? input.command : undefined;
      const said = command?.type === 'reply' || command?.type === 'reopen' ? command.unit : undefined;
      const committed = input.type === 'branch-moved' && input.byHand ? input.unit : undefined;
      if (
        input.type === 'branch-moved' &&
        committed &&
        events.some(({ type }) => type === 'unit/head-pinned')
      )
        handMade.add(input.head);
      for (const event of events)
        if (event.type === 'unit/head-pinned' && !committed) handMade.delete(event.head.sha);
      const judged =
        input.type === 'verified' && input.result.kind === 'failed' && handMade.has(input.sha)
          ? input.unit
          : undefined;
      const theirs = said ?? committed ?? judged;
      for (const event of events) {
        if (event.type === 'unit/spent' && event.unit === theirs)
          throw new Broken(14, `${theirs} pays for what a person did`);
        if (event.type === 'incident' && event.incident.unit === theirs)
          throw new Broken(14, `what a person did to ${theirs} is an incident`);
        if (
          event.type === 'attempt/nudged' &&
          event.why !== 'answer' &&
          event.text &&
          run.live.get(event.attempt)?.attached
        )
          throw new Broken(14, `${event.attempt} is spoken to while a person is at it`);
      }
      const isHeard = events.some(({ type }) => type === 'unit/replied');
      if (said && isHeard && run.units.get(said)?.reviewedSha)
        throw new Broken(14, `the verdicts on ${said} outlive a reply`);
    },
  };
}
