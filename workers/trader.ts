export { runShare as default } from '../lib/game/internal.js';
