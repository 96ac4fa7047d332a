export type Options = {
  operands: string[];
  /** Whether any of these options, separated by spaces, was given. */
  has: (names: string) => boolean;
  values: (names: string) => string[];
};

/**
 * Reads another program's arguments as getopt would. `valued` names the options that take a value.
 * With `untilOperand`, all from the first operand on is left alone, as a wrapper leaves its command.
 */
export function readOptions(args: string[], valued = '', untilOperand = false): Options {
  const takesValue = valued.split(' ');
  const given: [name: string, value: string | undefined][] = [];
  let operands: string[] = [];
  for (let index = 0; index < args.length; index++) {
    const arg = args[index] ?? '';
    const isOperand = arg === '-' || !arg.startsWith('-');
    if (arg === '--' || (isOperand && untilOperand)) {
      operands = operands.concat(args.slice(isOperand ? index : index + 1));
      break;
    }
    if (isOperand) operands.push(arg);
    else if (arg.startsWith('--')) {
      const [name = '', ...value] = arg.split('=');
      if (value.length > 0) given.push([name, value.join('=')]);
      else given.push([name, takesValue.includes(name) ? args[++index] : undefined]);
    } else {
      for (let letter = 1; letter < arg.length; letter++) {
        const name = `-${arg[letter]}`;
        const isValued = takesValue.includes(name);
        given.push([name, isValued ? arg.slice(letter + 1) || args[++index] : undefined]);
        if (isValued) break;
      }
    }
  }
  const among = (names: string) => given.filter(([name]) => names.split(' ').includes(name));
  return {
    operands,
    has: (names) => among(names).length > 0,
    values: (names) => among(names).flatMap(([, value]) => value ?? []),
  };
}
