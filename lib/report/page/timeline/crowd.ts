// The chart above the rows: how many threads were waiting, and the time axis that the rows share. Threads with no record
// may have been waiting too, so they are drawn on top, in grey.

import { moment } from '../../duration.js';
import { axis, chart, WHOLE_STEPS } from '../chart.js';
import { colour } from '../theme.js';
import type { Scene } from './scene.js';

export const CROWD_HEIGHT = 92;
const PIXELS_PER_POINT = 2;

export function crowdChart(scene: Scene): { box: HTMLElement; update: () => void } {
  const { view } = scene;
  const { box, plot } = chart(
    'How many threads were waiting, over time',
    {
      height: CROWD_HEIGHT,
      padding: [0, 0, 8, 0],
      legend: { show: false },
      cursor: { show: false },
      scales: {
        x: { time: false, range: () => [view.fromNs, view.toNs] },
        y: { range: (_plot, _least, most) => [0, Math.max(1, Math.ceil(most - 0.001))] },
      },
      axes: [
        axis({
          side: 0,
          size: 30,
          // Wide enough for the longest label, which has the digits of the run and those of the step.
          space: () => 76 + 8 * Math.log10(view.toNs / view.lengthNs),
          incrs: WHOLE_STEPS,
          // A label at the right edge would be cut in half.
          values: (_plot, times, _axis, _space, stepNs) =>
            times.map((timeNs) =>
              timeNs > view.timeAt(1 - 36 / scene.width) ? '' : moment(timeNs, stepNs, view.toNs),
            ),
        }),
        axis({ size: () => scene.gutter, splits: (_plot, _axis, _least, most) => [0, most] }),
      ],
      series: [
        {},
        { width: 0, fill: () => colour('unrecorded'), points: { show: false } },
        { stroke: () => colour('wait'), fill: () => colour('crowd'), points: { show: false } },
      ],
    },
    [[], [], []],
  );

  function update(): void {
    const waiting = new Float32Array(Math.max(2, Math.round((scene.width - scene.gutter) / PIXELS_PER_POINT)));
    for (const { waits } of scene.tracks) waits.addShares(view.fromNs, view.toNs, waiting);
    const atMost = waiting.slice();
    for (const { unrecorded } of scene.tracks) unrecorded.addShares(view.fromNs, view.toNs, atMost);
    const times = Float64Array.from(waiting, (_, at) => view.timeAt((at + 0.5) / waiting.length));
    // No line runs along 0 where a record is lacking.
    const known = Array.from(waiting, (count, at) => (count === 0 && (atMost[at] as number) > 0 ? null : count));
    const possible = atMost.map((count) => Math.min(count, scene.tracks.length));
    plot.batch(() => plot.setData([times, possible, known]));
  }
  return { box, update };
}
