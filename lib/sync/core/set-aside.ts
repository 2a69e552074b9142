/** Empties a collection, and returns a function that makes it as it was. */
export function setAside<Key, Value>(collection: Map<Key, Value> | Set<Key>): () => void {
  const entries = collection.size === 0 ? [] : [...collection.entries()];
  if (entries.length > 0) collection.clear();
  return () => {
    collection.clear();
    for (const [key, value] of entries) {
      if ('set' in collection) collection.set(key, value as Value);
      else collection.add(key);
    }
  };
}
