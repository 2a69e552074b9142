import { Crew } from '../../../dist/lib/explore/crew.js';
import { resolveOptions } from '../../../dist/lib/explore/options.js';

/** `explore` for many searches of one module, without starting its workers anew. It also knows `search: 'unreduced'`. */
export function reusableExplorer(url) {
  const crew = new Crew({ role: 'scenario', href: url.href });
  return {
    explore: ({ search = 'portfolio', ...options } = {}) => crew.search({ ...resolveOptions(options), search }),
    close: () => crew.dismiss(),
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
