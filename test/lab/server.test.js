import { execSync } from 'node:child_process';
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bundledLessons, searchOf } from '../../lib/cli/lesson/file.ts';
import { chestlock, MAIN, scratchFolder } from '../cli/chestlock.js';
import { ask, serve } from './served.js';

const scenario = (body) => `import { pay } from './pay.mjs';
export default {
  setup: () => ({ gold: new Int32Array(new SharedArrayBuffer(4)) }),
  threads: { ada: pay, 'b o': (state) => { ${body} } },
  check({ gold }) { if (gold[0] !== 2) throw new Error('a coin was lost'); },
};`;
const PAY = 'export const pay = ({ gold }) => Atomics.store(gold, 0, Atomics.load(gold, 0) + 1);';

function scenarioFolder() {
  const cwd = scratchFolder();
  writeFileSync(join(cwd, 'game.mjs'), scenario('pay(state);'));
  writeFileSync(join(cwd, 'pay.mjs'), PAY);
  writeFileSync(join(cwd, 'diary.mjs'), '// Not imported.');
  return cwd;
}

test('the server answers only its own page, at its own address, and takes no paths', async () => {
  const cwd = scratchFolder();
  const { url, post } = await serve('lab mine', { cwd });
  const { hostname, port, origin, pathname } = new URL(url);
  expect([hostname, pathname]).toEqual(['127.0.0.1', expect.stringMatching(/^\/[\da-f]{32}\/$/)]);
  const page = await ask(url);
  expect(page.text).toMatch(/default-src 'none'.*connect-src 'self'/);
  for (const name of ['preact', '@lezer/javascript', '@lezer/lr']) expect(page.text).toContain(`Includes ${name}.\n`);

  const statusOf = async (...request) => (await ask(...request)).status;
  const copy = (subject) => ({ body: { subject } });
  const cases = [
    [200, url, { headers: { host: `localhost:${port}`, origin: `http://localhost:${port}` } }],
    [308, url.slice(0, -1)],
    [403, `${origin}/`],
    [403, `${origin}/${'0'.repeat(32)}/subjects`],
    [403, url, { headers: { host: `school.example:${port}` } }],
    [403, `${url}copy`, { ...copy('lesson/lost-update'), headers: { origin: 'http://school.example' } }],
    [403, `${url}copy`, { ...copy('lesson/lost-update'), headers: { origin: 'null' } }],
    [404, `${url}package.json`],
    [404, `${url}copy`],
    [404, `${url}copy`, copy('../lost-update.mjs')],
    [404, `${url}step`, copy('lesson/spinning')],
    [404, `${url}step`, { body: { subject: 'lesson/lost-update', variant: 2 } }],
    [400, `${url}step`, { body: '{' }],
    [400, `${url}step`, { body: { subject: 'lesson/lost-update', steps: [1] } }],
    [413, `${url}step`, { body: ' '.repeat(2 ** 20 + 1) }],
  ];
  for (const [status, ...request] of cases) expect(await statusOf(...request), request[0]).toBe(status);
  expect(existsSync(join(cwd, 'mine'))).toBe(false);

  // A copy goes into the folder of the command line, and never over a student's work.
  const file = join(cwd, 'mine', 'harbour-dues.mjs');
  await post('copy', { subject: 'exercise/harbour-dues' });
  expect(readFileSync(file, 'utf8')).toContain('export function pay');
  writeFileSync(file, 'mine');
  await post('copy', { subject: 'exercise/harbour-dues' });
  expect(readFileSync(file, 'utf8')).toBe('mine');

  const busy = await chestlock(`lab --port ${port}`);
  expect(busy).toMatchObject({
    code: 2,
    stdout: '',
    stderr: expect.stringMatching(`^error: .* port ${port}: it is in use.*\n$`),
  });
});

test("a scenario is stepped with its own sources, and the run's command repeats it", async () => {
  const cwd = scenarioFolder();
  const { post, child, ended } = await serve('explore game.mjs --step', { cwd });
  const step = (steps, entry) => post('step', { subject: 'scenario', steps, entry });
  // As from two tabs at once.
  const [{ revision, position }, other] = await Promise.all([step(['ada', 'b o', 'ada'], 'b o'), step(['b o'])]);
  expect(revision.sources.map(({ name }) => name)).toEqual(['game.mjs', 'pay.mjs']);
  expect([position.failure.message, other.position.status]).toEqual([expect.stringMatching(/coin was lost/), 'paused']);
  const command = position.command.replace('chestlock', `"${process.execPath}" "${MAIN}"`);
  expect(execSync(`${command} || true`, { cwd, encoding: 'utf8' })).toContain('a coin was lost');
  expect((await step(['cy'])).problem.title).toBe('Impossible step');

  const hint = async (steps) =>
    (await post('hint', { subject: 'scenario', steps, stops: [0, 1, 2, 3].slice(0, steps.length + 1) })).hint;
  expect(await hint(['b o'])).toMatchObject({ keptSteps: 1, entry: 'ada' });
  expect(await hint(['ada', 'ada', 'b o'])).toMatchObject({ keptSteps: 1, entry: 'b o' });
  child.kill('SIGINT');
  expect((await ended).code).toBe(130);
});

test("each save is reloaded, and a file's syntax error, endless loop or crash is shown as that", async () => {
  const cwd = scenarioFolder();
  const { post, events } = await serve('explore game.mjs --step --stall-timeout-ms 3000', { cwd });
  const step = () => post('step', { subject: 'scenario', steps: [] });
  /** As many editors do. */
  const save = (name, text) => {
    writeFileSync(join(cwd, 'saving'), text);
    renameSync(join(cwd, 'saving'), join(cwd, name));
  };
  save('pay.mjs', `\n${PAY.replace('=>', '=> =>')}`);
  expect((await step()).problem).toMatchObject({
    title: 'Syntax error',
    at: { line: 2 },
    message: expect.stringMatching(/^pay\.mjs:2/),
  });

  const tab = events();
  const [, before] = (await tab.next()).value;
  save('pay.mjs', 'export const pay = ({ gold }) => Atomics.add(gold, 0, 1);');
  expect((await tab.next()).value).toEqual(['versions', { scenario: before.scenario + 1 }]);
  await tab.return();
  expect((await post('search', { subject: 'scenario' })).result.verdict).toBe('passed');

  save('game.mjs', scenario('pya(state);'));
  const typo = await post('step', { subject: 'scenario', steps: ['b o'] });
  expect(typo.position.failure).toMatchObject({ title: 'Crash', message: expect.stringContaining('pya is not') });
  save('game.mjs', scenario('for (;;);'));
  expect((await step()).problem).toMatchObject({ title: 'Endless loop', message: expect.stringContaining('"b o"') });
  save('game.mjs', "process.kill(process.pid, 'SIGKILL');");
  expect((await step()).problem.title).toBe('Crash');
});

test("copies run in a folder with no chestlock, and an exercise's checks are put into words", async () => {
  const { post } = await serve('lab', { cwd: scratchFolder() });
  await post('copy', { subject: 'lesson/lost-update' });
  const lesson = await post('step', { subject: 'lesson/lost-update', steps: ['Marrow', 'Quill', 'Marrow', 'Quill'] });
  expect([lesson.revision.ownFile, lesson.position.status]).toEqual(['lost-update.mjs', 'failed']);

  const { position } = await post('step', { subject: 'exercise/harbour-dues', steps: ['Marrow', 'Quill'] });
  expect(position.failure.message).toMatch(/^Quill broke a rule/);
  expect(position.memory.map(({ name }) => name)).toEqual(['world.openChests']);
  expect(position.rows[0]).toMatchObject({ thread: 'Marrow', text: 'goes on inside the callback' });
});

test.each([
  ['lesson spinning --step', /is on speed/],
  ['lesson lost-update --port 1', /--port needs --step/],
  ['play --robots 1 --port 1', /--port needs --watch/],
  ['play --robots 1 --watch --clock virtual', /needs the real clock/],
  ['explore missing.js --step', /no such file/],
  ['lab package.json', /is not a folder/],
])('%s is refused, and serves nothing', async (args, message) => {
  expect(await chestlock(args)).toMatchObject({ code: 2, stdout: '', stderr: expect.stringMatching(message) });
});

test('the lab searches each lesson as the lesson searches itself', () => {
  const lessons = bundledLessons().filter(({ introduction }) => introduction.kind === 'correctness');
  for (const lesson of lessons) expect(searchOf(lesson), lesson.name).toHaveProperty('maxPreemptions');
  const searchNamed = (name) => searchOf(lessons.find((lesson) => lesson.name === name));
  expect(searchNamed('dead-owner')).toEqual({ search: 'exhaustive', maxPreemptions: Infinity, maxKills: 1 });
  expect(searchNamed('livelock')).toHaveProperty('maxSteps', 400);
});
