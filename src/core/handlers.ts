/** A function for each member of a union. With one left out, the table does not compile. */
export type Handlers<Union extends { type: string }, Args extends unknown[], Result = void> = {
  [Type in Union['type']]: (value: Extract<Union, { type: Type }>, ...args: Args) => Result;
};

export const handle = <Union extends { type: string }, Args extends unknown[], Result>(
  handlers: Handlers<Union, Args, Result>,
  value: Union,
  ...args: Args
): Result => handlers[value.type as Union['type']](value as never, ...args);
