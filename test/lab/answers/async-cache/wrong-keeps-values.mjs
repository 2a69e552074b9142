// Exercise "async-cache". Fails with: twice at once

export function createPriceBoard(askMarket) {
  const prices = new Map();
  return async (item) => {
    if (!prices.has(item)) prices.set(item, await askMarket(item));
    return prices.get(item);
  };
}
