// The line over an output: what it is, and ways to search it and to take it away.
import { EditorView } from '@codemirror/view';
import type { ComponentChildren, JSX } from 'preact';
import { useRef } from 'preact/hooks';
import { CopyButton, Select } from '../widgets/fields';
import { IconButton } from '../widgets/Icon';
import { startSearch } from './look';

interface ToolbarProps {
  text?: string;
  onDownload(): void;
  children: ComponentChildren;
}

export function Toolbar({ text, onDownload, children }: ToolbarProps): JSX.Element {
  const bar = useRef<HTMLDivElement>(null);
  const search = () => {
    const last = [...(bar.current?.parentElement?.querySelectorAll<HTMLElement>('.cm-editor') ?? [])].at(-1);
    const view = last && EditorView.findFromDOM(last);
    if (view) startSearch(view);
  };
  return (
    <div class="toolbar" ref={bar}>
      {children}
      {text !== undefined && (
        <>
          <IconButton icon="search" label="Search" onClick={search} />
          <CopyButton label="Copy" text={text} />
          <IconButton icon="download" label="Download" onClick={onDownload} />
        </>
      )}
    </div>
  );
}

interface FunctionChoiceProps {
  names: string[];
  value: string | undefined;
  onChange(name: string | undefined): void;
}

export function FunctionChoice({ names, value, onChange }: FunctionChoiceProps): JSX.Element | null {
  if (names.length < 2 && value === undefined) return null;
  const options = [...new Set([undefined, ...names, value])].map(
    (name) => [name, name ?? 'All functions'] as const,
  );
  return <Select label="Function" options={options} value={value} onChange={onChange} />;
}
