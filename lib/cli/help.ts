import { Help, type HelpConfiguration } from 'commander';

const INDENT = '      ';
/** What commander puts before a flag, and between it and its description. */
const MARGINS = 4;
/** A column of descriptions is at least this wide. */
const NARROWEST = 20;

/** Commander's help, but where a description has no room beside its flag, it goes below. */
export const FITTED_HELP: HelpConfiguration = {
  minWidthToWrap: NARROWEST,
  formatItem(term: string, termWidth: number, description: string, help: Help): string {
    const width = help.helpWidth ?? Number.POSITIVE_INFINITY;
    if (width - termWidth - MARGINS >= NARROWEST) {
      return Help.prototype.formatItem.call(help, term, termWidth, description, help);
    }
    return `  ${term}\n${help.boxWrap(description, width - INDENT.length).replace(/^/gm, INDENT)}`;
  },
};
