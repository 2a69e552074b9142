import { readFile } from 'node:fs/promises';

/** Makes `import bytes from './x.wat'` give the compiled WebAssembly, so that loading it reads no file. */
export const watPlugin = {
  name: 'wat',
  load: {
    filter: { id: /\.wat$/ },
    async handler(file) {
      const wabt = await (await import('wabt')).default();
      const module = wabt.parseWat(file, await readFile(file, 'utf8'), { threads: true });
      module.validate({ threads: true });
      return { code: `export default new Uint8Array([${module.toBinary({}).buffer.join()}]);`, moduleType: 'js' };
    },
  },
};
