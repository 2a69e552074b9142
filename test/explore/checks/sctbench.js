/** The SCTBench programs: how each fails, and the fewest preemptions that show it. */
export const SCTBENCH = [
  ['account', 'assertion', 0],
  ['lazy01', 'assertion', 0],
  ['token_ring', 'assertion', 0],
  ['deadlock01', 'deadlock', 1],
  ['carter01', 'deadlock', 1],
  ['bluetooth_driver', 'assertion', 1],
  ['stack', 'assertion', 1],
  ['circular_buffer', 'assertion', 1],
  ['twostage', 'assertion', 1],
  ['wronglock', 'assertion', 1],
  ['reorder_3', 'assertion', 1],
  ['reorder_10', 'assertion', 1],
].map(([name, kind, preemptions]) => ({
  name,
  kind,
  preemptions,
  url: new URL(`../../../examples/scenarios/sctbench/${name}.js`, import.meta.url),
}));

export const SEEDS = Array.from({ length: 20 }, (_, index) => index + 1);
