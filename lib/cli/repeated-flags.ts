// A flag that is given twice either makes a list, or keeps its last value and says so.
import { isDeepStrictEqual } from 'node:util';
import type { Command, Option } from 'commander';
import { complain } from './output.js';

/** One use of a flag. `text` is its value as it was typed, if it has one. */
interface Use {
  readonly option: Option;
  readonly text: string | undefined;
}

function spell({ option, text }: Use): string {
  return [option.long ?? option.short, text].filter((word) => word !== undefined).join(' ');
}

/** Whether a setting is just what its last use would have made it alone. A parser that makes a list gives more. */
function isAlone(command: Command, { option, text }: Use): boolean {
  if (option.variadic) return false;
  if (option.parseArg === undefined || text === undefined) return true;
  return isDeepStrictEqual(command.getOptionValue(option.attributeName()), option.parseArg(text, option.defaultValue));
}

/** Makes a command, and those under it, warn of each flag that a later one overrides. Call it once all are added. */
export function warnOfOverriddenFlags(command: Command): void {
  // By setting, since `--no-narrate` overrides `--narrate`.
  const uses = new Map<string, Use[]>();
  for (const option of command.options) {
    const ofSetting = uses.get(option.attributeName()) ?? [];
    uses.set(option.attributeName(), ofSetting);
    command.on(`option:${option.name()}`, (text?: string | null) =>
      ofSetting.push({ option, text: text ?? undefined }),
    );
  }
  command.hook('preAction', () => {
    for (const given of uses.values()) {
      const last = given.at(-1);
      if (last === undefined || given.length === 1 || !isAlone(command, last)) continue;
      for (const overridden of new Set(given.map(spell))) {
        if (overridden !== spell(last))
          complain('warning', `${overridden} is ignored, because ${spell(last)} comes after it`);
      }
    }
  });
  for (const subcommand of command.commands) warnOfOverriddenFlags(subcommand);
}
