// Exercise "barbershop". Fails with: although a chair was free
import { Semaphore } from 'chestlock/sync';

export const setup = () => ({ waiting: new Semaphore({ permits: 0 }) });

export const customer = () => false;

export const barber = ({ waiting }) => waiting.acquire();
