// The steps so far, with a column for each thread, and the command that repeats them.
import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { counted } from '../../../text/index.js';
import type { Position } from '../../protocol.js';
import { Action, Card, colourOf } from '../parts.js';

function Command({ command }: { command: string }): VNode {
  const text = useRef<HTMLElement>(null);
  const [copied, setCopied] = useState<string>();
  async function copy(): Promise<void> {
    // If the browser refuses the clipboard, the text is at least ready for Ctrl-C.
    getSelection()?.selectAllChildren(text.current as HTMLElement);
    await window.navigator.clipboard.writeText(command).then(
      () => setCopied(command),
      () => {},
    );
  }
  return (
    <div class="command">
      <code ref={text}>{command}</code>
      <Action onPress={copy}>{copied === command ? 'Copied' : 'Copy'}</Action>
    </div>
  );
}

export function Trace({ position }: { position: Position }): VNode {
  const { rows, earlierRows, threads, command, steps } = position;
  const box = useRef<HTMLElement>(null);
  useLayoutEffect(() => box.current?.scrollTo(0, box.current.scrollHeight), [rows]);
  const names = [...new Set([...threads.map(({ name }) => name), ...rows.flatMap(({ thread }) => thread ?? [])])];
  return (
    <Card id="trace" title="Steps so far">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it. */}
      <figure class="trace scrolls" ref={box} tabIndex={0} aria-label="Steps">
        <table>
          <thead>
            <tr>
              {names.map((name, index) => (
                <th scope="col" class={colourOf(index)}>
                  {name}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {earlierRows > 0 && (
              <tr>
                <td class="note" colSpan={names.length}>
                  {counted(earlierRows, 'earlier line')}
                </td>
              </tr>
            )}
            {rows.map(({ thread, text, at }) => (
              <tr>
                {names.map((name, index) => (
                  <td class={text.startsWith('(') ? 'remark' : ''}>
                    {(thread === undefined ? index === 0 : name === thread) && (
                      <>
                        {text}
                        {at && <span class="note"> :{at.line}</span>}
                      </>
                    )}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </figure>
      {steps.length > 0 && <Command command={command} />}
    </Card>
  );
}
