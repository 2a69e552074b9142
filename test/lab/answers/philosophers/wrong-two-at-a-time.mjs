// Exercise "philosophers". Fails with: two neighbours are eating
import { Semaphore } from 'chestlock/sync';

export const setup = () => ({ chairs: new Semaphore({ permits: 2 }) });

export const dine = ({ chairs }, _seat, eat) => chairs.withPermit(eat);
