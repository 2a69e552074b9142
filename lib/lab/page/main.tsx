// The lab's script. Preact makes text nodes of all text, so no name and no source can become markup.
import { render } from 'preact';
import { readData } from '../../report/page/internal.js';
import type { PageData } from '../protocol.js';
import { Lab } from './lab.js';
import { Watch } from './watching/watch.js';

const data = readData<PageData>();
const main = document.querySelector('main') as HTMLElement;
main.replaceChildren();
render(data.mode === 'watch' ? <Watch /> : <Lab start={data.start} />, main);
