// Exercise "async-cache". A right answer.

export function createPriceBoard(askMarket) {
  const prices = new Map();
  return (item) => {
    if (!prices.has(item)) {
      const asking = askMarket(item);
      prices.set(item, asking);
      asking.catch(() => prices.delete(item));
    }
    return prices.get(item);
  };
}
