// The line over an output: what it is, and ways to take it away.
import type { ComponentChildren, JSX } from 'preact';
import { CopyButton } from '../widgets/fields';
import { IconButton } from '../widgets/Icon';

interface ToolbarProps {
  text?: string;
  onDownload(): void;
  children: ComponentChildren;
}

export function Toolbar({ text, onDownload, children }: ToolbarProps): JSX.Element {
  return (
    <div class="toolbar">
      {children}
      {text !== undefined && <CopyButton label="Copy" text={text} />}
      {text !== undefined && <IconButton icon="download" label="Download" onClick={onDownload} />}
    </div>
  );
}
