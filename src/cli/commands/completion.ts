import { Argument, type Command } from 'commander';
import { candidates } from '../candidates.ts';
import { define } from '../define.ts';
import { print } from '../output.ts';

// Each script asks `panefleet complete`, and falls back on file names where that offers nothing.
const SCRIPTS = {
  bash: `_panefleet() {
  local IFS=$'\\n'
  COMPREPLY=($("\${COMP_WORDS[0]}" complete -- "\${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null | cut -f1))
}
complete -o default -F _panefleet panefleet`,
  zsh: `#compdef panefleet
_panefleet() {
  local -a found
  found=(\${(f)"$("\${words[1]}" complete -- "\${(@)words[2,CURRENT]}" 2>/dev/null)"})
  found=("\${(@)found/$'\\t'/:}")
  if (( $#found )); then _describe panefleet found; else _files; fi
}
if [[ \${funcstack[1]} == _panefleet ]]; then _panefleet "$@"; else compdef _panefleet panefleet; fi`,
  fish: `function __panefleet
  set -l words (commandline -opc)
  set -l current (commandline -ct)
  set -l found ($words[1] complete -- $words[2..-1] "$current" 2>/dev/null)
  if set -q found[1]; printf '%s\\n' $found; else; __fish_complete_path "$current"; end
end
complete -c panefleet -f -a '(__panefleet)'`,
};

export function registerCompletion(program: Command): void {
  define(
    program,
    'completion',
    'Prints a script that completes commands, options and unit ids in your shell.',
    [
      'completion bash > ~/.local/share/bash-completion/completions/panefleet',
      'completion zsh > ~/.zfunc/_panefleet',
      'completion fish > ~/.config/fish/completions/panefleet.fish',
    ],
  )
    .summary('Prints a completion script for your shell.')
    .addArgument(new Argument('<shell>', 'your shell').choices(Object.keys(SCRIPTS)))
    .action((shell: keyof typeof SCRIPTS) => print(SCRIPTS[shell]));

  program.command('complete [word...]', { hidden: true }).action(async (words: string[]) => {
    const found = await candidates(program, words);
    print(found.map(({ word, meaning }) => (meaning ? `${word}\t${meaning}` : word)).join('\n'));
  });
}
