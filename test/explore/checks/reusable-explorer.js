import { resolveOptions, WorkerGroup } from '../../../dist/lib/explore/internal.js';

/** `explore` for many searches of one module, without starting its workers anew. It also knows `search: 'unreduced'`. */
export function reusableExplorer(url) {
  const workers = new WorkerGroup({ role: 'scenario', href: url.href });
  return {
    explore: ({ search = 'portfolio', ...options } = {}) => workers.search({ ...resolveOptions(options), search }),
    close: () => workers.close(),
  };
}

/** Gives `work` a reusable `explore`, and ends its workers afterwards. */
export async function withExplorer(url, work) {
  const { explore, close } = reusableExplorer(url);
  try {
    return await work(explore);
  } finally {
    await close();
  }
}
