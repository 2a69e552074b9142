// Apart from the marking, so that the command line can list them without loading the explorer.
export const MARK_LIMITS = { timeoutMs: 120_000, maxMemoryMb: 1_024 } as const;
