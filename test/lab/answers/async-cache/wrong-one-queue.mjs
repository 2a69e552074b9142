// Exercise "async-cache". Fails with: nothing reached

export function createPriceBoard(askMarket) {
  const prices = {};
  let queue = Promise.resolve();
  return (item) => {
    const price = queue.then(async () => (prices[item] ??= await askMarket(item)));
    queue = price.catch(() => {});
    return price;
  };
}
