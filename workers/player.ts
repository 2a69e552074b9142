export { playSeat as default } from '../lib/players/seat.js';
