// The report's script.

import { figure } from '../../text/counts.js';
import { duration, NS_PER_MS } from '../duration.js';
import type { ReportData } from '../html-data.js';
import { element, note, readData, show } from './dom.js';
import { percent } from './format.js';
import { mapSection } from './map.js';
import { blameSection, locksSection, standingsSection, threadsSection } from './tables.js';
import { timelineSection } from './timeline/timeline.js';
import { readTracks } from './timeline/tracks.js';
import { waitsSection } from './waits.js';

function headline({ totals, timeline, threads, locks }: ReportData): HTMLElement {
  const figures = {
    Elapsed: duration(timeline.elapsedNs / NS_PER_MS),
    Threads: figure(threads.total),
    Locks: figure(locks.total),
    Acquisitions: figure(totals.acquisitions),
    Contended: percent(totals.contended / (totals.acquisitions || 1)),
    'Total wait': duration(totals.waitMs),
  };
  const entries = Object.entries(figures).map(([name, value]) =>
    element('div', {}, element('dt', {}, name), element('dd', {}, value)),
  );
  return element('dl', { class: 'headline' }, ...entries);
}

const data = readData<ReportData>();
const { game, timeline } = data;
const tracks = readTracks(timeline);
const waits = waitsSection(data.waits, timeline.lockNames, tracks);
show(
  element('p', { id: 'bottleneck' }, data.bottleneck),
  game ? note(game.summary) : '',
  headline(data),
  timelineSection(timeline, tracks),
  game ? element('div', { class: 'pair map-pair' }, mapSection(game.map), waits) : waits,
  locksSection(data),
  blameSection(data),
  threadsSection(data),
  game ? standingsSection(game) : '',
);
