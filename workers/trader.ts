export { runShare as default } from '../lib/players/script-thread.js';
