// A list of things that the compiler has to say. A click on one takes the editor to its place.
import type { JSX } from 'preact';
import type { Remark } from '../../compiler/types';
import { Prose } from '../widgets/Prose';
import { visit } from '../workspace/places';
import type { Workspace } from '../workspace/workspace';

const MOST_REMARKS = 200;

export function Remarks({ workspace, remarks }: { workspace: Workspace; remarks: Remark[] }): JSX.Element {
  return (
    <ul class="remarks" aria-label="Remarks">
      {remarks.slice(0, MOST_REMARKS).map(({ message, location }, index) => (
        <li key={index}>
          <button
            type="button"
            onClick={() => location && visit(workspace, { tab: location.file, ...location.start })}
          >
            <span>
              <Prose text={message} />
            </span>
            {location && <span class="place">line {location.start.line}</span>}
          </button>
        </li>
      ))}
      {remarks.length > MOST_REMARKS && <li class="place">and {remarks.length - MOST_REMARKS} more</li>}
    </ul>
  );
}
