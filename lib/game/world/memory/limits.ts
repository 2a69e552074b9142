/** Input past one of these is refused at once. */
export const LIMITS = {
  fileBytes: 64 * 1024 * 1024,
  places: 100_000,
  items: 1_000_000,
  people: 10_000,
  threads: 256,
  itemValue: 1_000_000_000_000,
} as const;
