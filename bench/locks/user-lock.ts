// Imported late: it brings the game's rules, which would slow the start of every other lock's threads.
export { loadLock } from '../../lib/game/internal.js';
