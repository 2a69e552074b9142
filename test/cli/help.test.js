import { expect, test } from 'vitest';
import { chestlock } from './chestlock.js';

const terminalOf = (columns) => ({
  nodeFlags: [`--import=data:text/javascript,Object.assign(process.stdout,{isTTY:true,columns:${columns}})`],
});

test.each([
  [40, '  --robots <n>\n      add this many robots\n'],
  [80, '  --robots <n>                 add this many robots\n'],
])('the flags of --help fit %i columns', async (columns, entry) => {
  const { stdout } = await chestlock('play --help', '', terminalOf(columns));
  const [flags] = stdout.split('Examples:');
  expect(flags).toContain(entry);
  expect(flags.split('\n').filter((line) => line.length > columns)).toEqual([]);
});
