export default {
  people: { fence: { shop: { sellingPrice: ({ item }) => item.value * 3 } } },
  commands: {
    give: {
      args: { item: 'words', to: 'person' },
      run: ({ actor, refuse }, { item, to }) => (actor.find(item) ? actor.find(item).moveTo(to) : refuse('not yours')),
    },
    fly: { args: { to: 'place' }, run: ({ actor }, { to }) => actor.moveTo(to) },
    crash: {
      run({ actor }) {
        actor.earn(5);
        throw new Error('a broken rule');
      },
    },
  },
};
