// The report's script.

import { figure } from '../../text/index.js';
import { duration, NS_PER_MS } from '../duration.js';
import type { ReportData } from '../html/data.js';
import { blameSection } from './blame.js';
import { causesSection } from './causes.js';
import { element, note, readData, section, show } from './dom.js';
import { percent } from './format.js';
import { mapView } from './map/map.js';
import { keepFocusInPlace } from './narrowing.js';
import { readRun } from './run.js';
import { Selection } from './selection.js';
import { selectionBar } from './selection-bar.js';
import { locksSection, standingsSection, threadsSection } from './tables.js';
import { timelineView } from './timeline/timeline.js';
import { waitsSection } from './waits.js';

function headline({ totals, run, threads, locks }: ReportData): HTMLElement {
  const figures = {
    Elapsed: duration(run.elapsedNs / NS_PER_MS),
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
const { game } = data;
const run = readRun(data.run);
const selection = new Selection();
keepFocusInPlace(selection);
const waits = waitsSection(run, selection);
show(
  element('p', { id: 'bottleneck' }, data.bottleneck),
  game ? note(game.summary) : '',
  ...data.notes.map((text) => note(text)),
  headline(data),
  run.locks.length > 0 ? selectionBar(run.locks, selection) : '',
  section('timeline', 'Timeline', timelineView(run, selection)),
  data.hasCauses && data.totals.waitMs > 0 ? causesSection(run, selection) : '',
  game ? element('div', { class: 'pair map-pair' }, section('map', 'Map', mapView(game.map, selection)), waits) : waits,
  locksSection(data, selection),
  blameSection(run, selection),
  threadsSection(data),
  game ? standingsSection(game) : '',
);
