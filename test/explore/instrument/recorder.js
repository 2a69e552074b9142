// An observer that writes down what it is told: `r2` and `w2` for elements, `fill:w4+8` for a span's offset and length.
import { observation } from '../../../dist/lib/explore/internal.js';

export async function record(body, isStepwise = () => false) {
  const log = [];
  const note = (entry) => {
    log[log.length] = entry;
  };
  observation.changes = 0;
  observation.observer = {
    read(view, index) {
      note(`r${index}`);
      return view[index];
    },
    write(view, index, value) {
      note(`w${index}`);
      view[index] = value;
    },
    isStepwise,
    touch: ({ method, writes, byteOffset, byteLength }) =>
      note(`${method}:${writes ? 'w' : 'r'}${byteOffset}+${byteLength}`),
    refuseUnseen(what) {
      note(what);
      throw new Error('refused');
    },
  };
  const end = await settle(body);
  observation.observer = undefined;
  return { ...end, log: log.join(' '), changes: observation.changes };
}

export async function settle(body) {
  try {
    return { value: await body() };
  } catch (thrown) {
    return { thrown: thrown.name, message: thrown.message };
  }
}
