import type { Env } from '../core/words.ts';

export type Argv = [string, ...string[]];

/** All that SSH and Nomad differ in: how a program is run on the other machine. */
export type Reach = {
  /**
   * The local command that runs `remote` there, word for word, with its stdio carried. With `tty` it gets a terminal.
   * The one that `holds` is the link, whose connection the others share.
   */
  argv(remote: string[], options?: { tty?: boolean; holds?: boolean }): Argv;
  /** The environment of that command, asked for at each start. None of it travels. */
  env(): Env;
  /** Before a link is made: sees that nothing shares a connection that an earlier one left. */
  makeWay?(): Promise<void>;
  /** Where the host's side keeps its things, if not in its user's state folder. It may begin with a `$VARIABLE` of the host. */
  folder?: string;
};
