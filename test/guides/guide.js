// Follows a guide of the manual in an empty project, as its reader would.
import { spawn } from 'node:child_process';
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { MAIN, scratchFolder, watch } from '../cli/chestlock.js';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const LIMIT_MS = 55_000;

/**
 * Makes a project that has installed chestlock and `packages`, and saves in it each of the guide's code blocks whose
 * first line is a comment that holds just a file name.
 */
export function openGuide(name, packages = []) {
  const text = readFileSync(join(ROOT, 'docs', 'guides', `${name}.md`), 'utf8');
  const blocks = [...text.matchAll(/^```(\w*)\n(.*?)^```$/gms)].map(([, language, code]) => ({ language, code }));
  const folder = scratchFolder();
  const prepared = (path) => {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    return join(folder, path);
  };
  writeFileSync(prepared('package.json'), '{ "type": "module" }\n');
  symlinkSync(ROOT, prepared('node_modules/chestlock'));
  symlinkSync(MAIN, prepared('node_modules/.bin/chestlock'));
  for (const each of packages) symlinkSync(join(ROOT, 'node_modules', each), prepared(`node_modules/${each}`));
  for (const { code } of blocks) {
    const file = /^\/\/ ([\w./-]+\.\w+)\n/.exec(code)?.[1];
    if (file) writeFileSync(prepared(file), code);
  }

  /** The lines of the guide's `sh` blocks, without comments. */
  const commands = blocks
    .filter(({ language }) => language === 'sh')
    .flatMap(({ code }) => code.replaceAll('\\\n', '').split('\n'))
    .map((line) => line.replace(/(^|\s)#.*/, '').trim())
    .filter(Boolean);

  /**
   * Starts the guide's first command that contains `words`, after `edit`. The rest is as `start` of the command's own
   * tests.
   */
  function start(words, { edit = String, limitMs = LIMIT_MS } = {}) {
    const command = commands.find((each) => each.includes(words));
    if (command === undefined) throw new Error(`the guide has no command with "${words}"`);
    // All that npx would add is a second Node process, and a trip to the registry for a misspelt name.
    const path = [join(folder, 'node_modules/.bin'), join(ROOT, 'node_modules/.bin'), process.env.PATH].join(':');
    const options = { cwd: folder, env: { ...process.env, PATH: path }, timeout: limitMs, killSignal: 'SIGKILL' };
    return watch(spawn('sh', ['-c', `exec ${edit(command).replace(/^npx /, '')}`], options));
  }

  /** Runs that command to its end, with `input` on stdin. */
  function run(words, input = '') {
    const { child, ended } = start(words);
    child.stdin.end(input);
    return ended;
  }

  return { folder, blocks, commands, start, run };
}
