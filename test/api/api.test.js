// Whatever is released is kept. After a change that you mean, update the stored files and read their diff:
//   npm run api
import { beforeAll, describe, expect, test } from 'vitest';
import { chestlock } from '../cli/chestlock.js';
import { readDeclarations } from './declarations.js';

const section = (title, lines) => [`## ${title}\n`, ...lines, ''].join('\n');

describe('the library', () => {
  const { entries, unexported } = readDeclarations();

  test('has the stored names and signatures', async () => {
    const sections = [];
    const shownIn = new Map();
    for (const { specifier, names } of entries) {
      const values = Object.keys(await import(specifier)).sort();
      const lines = names.map(({ name, signature }) => {
        if (shownIn.has(signature)) return `${name}, as in ${shownIn.get(signature)}`;
        shownIn.set(signature, specifier);
        return signature;
      });
      sections.push(section(specifier, [`Values at run time: ${values.join(', ')}\n`, ...lines]));
    }
    const mentioned = unexported.map(({ signature }) => signature);
    sections.push(section('Not exported, but part of the signatures above', mentioned));
    await expect(sections.join('\n')).toMatchFileSnapshot('library.txt');
  });

  test('has a doc comment on every name and option', () => {
    expect([...new Set(entries.flatMap(({ names }) => names).flatMap(({ undocumented }) => undocumented))]).toEqual([]);
  });
});

describe('the command', () => {
  const helps = new Map();
  /** The first column of one of a help text's lists. */
  const listed = (help, title) =>
    new RegExp(`^${title}:\n(.*?)(\n\n|$(?!\n))`, 'ms').exec(help)?.[1].match(/(?<=^ {2})\S+( \S+)*/gm) ?? [];

  beforeAll(async () => {
    const helpOf = async (...words) => (await chestlock([...words, '--help'])).stdout;
    helps.set('chestlock', await helpOf());
    const names = listed(helps.get('chestlock'), 'Commands').map((line) => line.split(' ')[0]);
    for (const name of names.filter((each) => each !== 'help')) helps.set(`chestlock ${name}`, await helpOf(name));
  });

  test('has the stored subcommands and flags', async () => {
    const sections = [...helps.values()].map((help) =>
      section(/^Usage: (.*)/.exec(help)[1], listed(help, 'Options').sort()),
    );
    await expect(sections.join('\n')).toMatchFileSnapshot('command.txt');
  });

  test('has an example in the help of every subcommand', () => {
    const hasExample = ([command, help]) => new RegExp(`^Examples?:\n(.+\n)*? .*${command}\\b`, 'm').test(help);
    const subcommands = [...helps].slice(1);
    expect(subcommands.filter((each) => !hasExample(each)).map(([command]) => command)).toEqual([]);
  });
});
