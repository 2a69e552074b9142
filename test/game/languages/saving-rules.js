// Changes what no built-in command does: a counter, and whether an item exists.
export default {
  counters: ['fires'],
  commands: {
    burn: {
      run({ actor, print }) {
        actor.items.at(-1)?.destroy();
        actor.setCounter('fires', actor.counter('fires') + 1);
        print(`Fire ${actor.counter('fires')}.`);
      },
    },
  },
};
