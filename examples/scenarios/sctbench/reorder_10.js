import { reorder } from './reorder.js';

export default reorder(9);
