// Exercise "philosophers". Fails with: nothing reached
import { Mutex } from 'chestlock/sync';

export const setup = () => ({ table: new Mutex() });

export const dine = ({ table }, _seat, eat) => table.withLock(eat);
