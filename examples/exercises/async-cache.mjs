/*
An async cache: ask once, however many want to know.
Exercise "async-cache". Mark it with: chestlock grade async-cache.mjs

Marrow learns a price by sending a runner to the market: askMarket(item) gives a promise of a number, and sometimes
rejects. There is only one thread here, but at every await another customer can walk in.

Write createPriceBoard(). It returns priceOf(item), which gives a promise of the item's price.
- The market is never asked about one item twice at once, nor again once it has given the price.
- It can be asked about different items at the same time.
- If an ask fails, those who were waiting for it get its error, or ask again. Whoever comes later doesn't get that error.

Keep your variables inside createPriceBoard(), which is called afresh for each schedule.
*/

export function createPriceBoard(askMarket) {
  return async function priceOf(item) {
    return askMarket(item);
  };
}
