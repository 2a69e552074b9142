// Several scenario modules of one exercise as one, so that the same workers can search them all.
const hrefs = new URL(import.meta.url).searchParams.getAll('scenario');
const scenarios = await Promise.all(hrefs.map(async (href) => (await import(href)).default));

const play = (name) => (state) => scenarios[state.answer].threads[name](state);

export default {
  setup: ({ answer, trial }) => ({ ...scenarios[answer].setup(trial), answer }),
  threads: Object.fromEntries(Object.keys(scenarios[0].threads).map((name) => [name, play(name)])),
  check: (state) => scenarios[state.answer].check(state),
};
