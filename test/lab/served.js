// Starts a command that serves the lab's page, and talks to it as the page does.
import { request } from 'node:http';
import { onTestFinished } from 'vitest';
import { start } from '../cli/chestlock.js';

/** With headers that `fetch` would not let us set. */
export function ask(url, { body, ...options } = {}) {
  return new Promise((resolve, reject) => {
    const asking = request(url, { method: body === undefined ? 'GET' : 'POST', ...options }, async (response) => {
      const text = (await response.setEncoding('utf8').toArray()).join('');
      resolve({ status: response.statusCode, headers: response.headers, text });
    });
    asking.on('error', reject).end(typeof body === 'object' ? JSON.stringify(body) : body);
  });
}

/** A tab's events, as `[name, data]`. Leaving the loop closes the tab. */
async function* eventsAt(url) {
  const response = await new Promise((resolve) => request(`${url}events`, resolve).end());
  let rest = '';
  for await (const chunk of response.setEncoding('utf8')) {
    const blocks = (rest + chunk).split('\n\n');
    rest = blocks.pop();
    for (const block of blocks) {
      const [, name, data] = /^event: (.*)\ndata: (.*)$/s.exec(block) ?? [];
      if (name) yield [name, JSON.parse(data)];
    }
  }
}

export async function serve(args, options) {
  const run = start(args, options);
  onTestFinished(() => run.child.kill('SIGINT') && run.ended);
  const url = await new Promise((resolve, reject) => {
    const look = (text) => /http:\S+/.test(text) && resolve(/http:\S+/.exec(text)[0]);
    for (const stream of [run.child.stdout, run.child.stderr]) stream.on('data', look);
    run.ended.then(({ stderr }) => reject(new Error(stderr)));
  });
  /** The last line of the reply, which for a search is its result. */
  const post = async (path, body) => JSON.parse((await ask(url + path, { body })).text.trim().split('\n').at(-1));
  return { ...run, url, post, events: () => eventsAt(url) };
}
