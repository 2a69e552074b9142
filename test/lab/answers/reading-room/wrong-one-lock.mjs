// Exercise "reading-room". Fails with: nothing reached
import { Mutex } from 'chestlock/sync';

export const setup = () => ({ room: new Mutex() });

export const read = ({ room }, lookAtChart) => room.withLock(lookAtChart);

export const write = read;
