export { runShare as default } from '../lib/commands/script-thread.js';
