// The chart above the rows: how many threads were waiting, and the time axis that the rows share.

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
      series: [{}, { stroke: () => colour('wait'), fill: () => `${colour('wait')}44`, points: { show: false } }],
    },
    [[], []],
  );

  function update(): void {
    const waiting = new Float32Array(Math.max(2, Math.round((scene.width - scene.gutter) / PIXELS_PER_POINT)));
    for (const { waits } of scene.tracks) waits.addShares(view.fromNs, view.toNs, waiting);
    const times = Float64Array.from(waiting, (_, at) => view.timeAt((at + 0.5) / waiting.length));
    plot.batch(() => plot.setData([times, waiting]));
  }
  return { box, update };
}
