// The scenario module of a learner's lesson in a folder that has no chestlock. The query of its URL names the lesson.
import { loadDefaultExport } from '../../threads/index.js';
import { provideThisCopy } from '../exercises/this-copy.js';

const href = new URL(import.meta.url).searchParams.get('lesson') as string;
await provideThisCopy(href);

export default await loadDefaultExport('lesson', href);
