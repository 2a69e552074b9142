// Exercise "async-cache". Fails with: had failed before they came

export function createPriceBoard(askMarket) {
  const prices = new Map();
  return (item) => {
    if (!prices.has(item)) {
      const asking = askMarket(item);
      prices.set(item, asking);
    }
    return prices.get(item);
  };
}
