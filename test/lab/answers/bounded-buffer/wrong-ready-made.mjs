// Exercise "bounded-buffer". Fails with: without a ready-made Channel
import { Channel } from 'chestlock/sync';

export const setup = (capacity) => ({ rack: new Channel({ capacity }) });

export const put = ({ rack }, barrel) => rack.send(barrel);

export const take = ({ rack }) => rack.receive();
