// The whole build. Each entry keeps its path under dist/, and the code that entries share goes into chunks in dist/ itself.
import { chmodSync } from 'node:fs';
import { defineConfig } from 'rolldown';
import { pagePlugin } from './scripts/build/page-plugin.js';
import { watPlugin } from './scripts/build/wat-plugin.js';

const PUBLIC = ['lib/index', 'lib/sync/index', 'lib/explore/index', 'lib/report/index', 'lib/cli/main'];

/** What threads, child processes and module hooks are started from. */
const STARTED = [
  'workers/explorer',
  'workers/player',
  'workers/trader',
  'lib/threads/typescript-hooks',
  'lib/explore/instrument/module-hooks',
  'lib/lab/exercises/marking-process',
  'lib/lab/exercises/scenario-module',
  'lib/lab/exercises/this-copy-hooks',
  'lib/lab/server/lesson-module',
  'lib/lab/server/stepping-process',
  'lib/cli/profile/preload',
  'lib/cli/profile/stop-watcher',
  'bench/explore/ring',
  'bench/explore/scenario',
  'bench/game/served-robot',
  'bench/harness/bare-worker',
  'bench/locks/lock-process',
  'bench/locks/thread',
  'bench/primitives/importing-worker',
  'bench/primitives/thread',
  'bench/scale/game-process',
  'bench/scale/settler',
];

/** For tests and scripts that need the very modules that the build runs. The package leaves them out. */
const FOR_TESTS = [
  'lib/errors',
  'lib/random',
  'lib/sync/internal',
  'lib/runtime/internal',
  'lib/explore/internal',
  'lib/game/internal',
  'lib/lab/internal',
  'bench/internal',
];

/**
 * Node takes most of a millisecond to load a file, and every worker loads its own. So what is used together is kept in
 * one chunk. A module goes into the first that matches, and the bundler places the rest.
 */
const CHUNKS = {
  errors: /^lib\/errors\.ts/,
  sync: /^lib\/sync\/(?!diagnostics\/inspect)/,
  common: /^lib\/(text\/|threads\/|random\.ts|package-files\.ts)/,
  runtime: /^lib\/runtime\/(?!event-loop|globals\/(?!agent|clocks|patches))/,
  adventure: /^lib\/game\/(languages\/adventure\/|world\/saved-state)/,
  engine: /^lib\/game\/(players\/|world\/|languages\/|terminal\/(ring|backlog))/,
  terminal: /^lib\/game\/terminal\/(?!terminal-server)/,
  scheduler: /^lib\/(game\/|index\.ts)/,
  'explorer-options': /^lib\/explore\/defaults\.ts/,
  'mark-limits': /^lib\/lab\/exercises\/limits\.ts/,
  rewriter: /^lib\/explore\/instrument\/(module-hooks|rewriter\/)/,
  instrument: /^lib\/explore\/instrument\/(?!observer|tracked)/,
  explorer: /^lib\/(runtime\/|explore\/(?!stepping\/|report\/(?!summary)))/,
};

const ENTRIES = [...PUBLIC, ...STARTED, ...FOR_TESTS];
const fromRoot = (id) => id.slice(import.meta.dirname.length + 1).replaceAll('\\', '/');

export default defineConfig({
  input: Object.fromEntries(ENTRIES.map((entry) => [entry, `${entry}.ts`])),
  platform: 'neutral',
  external: /^(?!\.|\/|\w:[\\/])/,
  plugins: [watPlugin, pagePlugin, { name: 'executable', writeBundle: () => chmodSync('dist/lib/cli/main.js', 0o755) }],
  // The API snapshot fails if a public entry is ever extended.
  preserveEntrySignatures: 'allow-extension',
  // Importing one name from a part's index must not load the rest of the part.
  treeshake: { moduleSideEffects: false },
  output: {
    dir: 'dist',
    sourcemap: true,
    // The profiler tells the locks' frames from their caller's by these: see lib/sync/profiler/call-sites.ts.
    intro: ({ name }) => (name === 'sync' ? 'function chestlockCodeStart(locate) { return locate(); }' : ''),
    outro: ({ name }) => (name === 'sync' ? 'const chestlockCodeEnd = (locate) => locate();' : ''),
    chunkFileNames: '[name].js',
    minifyInternalExports: false,
    codeSplitting: {
      includeDependenciesRecursively: false,
      groups: Object.entries(CHUNKS).map(([name, pattern]) => ({
        name,
        test: (id) => pattern.test(fromRoot(id)),
      })),
    },
  },
});
