export { playGroup as default } from '../lib/game/internal.js';
