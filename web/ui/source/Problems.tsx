// The list of errors and warnings, under the editor.
import type { JSX } from 'preact';
import type { Diagnostic, Fix, Location } from '../../compiler/types';
import { codeIn, setCode } from '../../project/edit';
import { Explanation, fixLabel } from '../widgets/Explanation';
import { useLoaded } from '../widgets/hooks';
import { Icon } from '../widgets/Icon';
import { counted } from '../widgets/labels';
import { Styles } from '../widgets/Styles';
import { matchLines } from '../workspace/drift';
import type { Workspace } from '../workspace/workspace';
import css from './problems.css?inline';

/** Only this many problems are listed, since more would slow the page. */
const MOST_SHOWN = 100;

function compiledCode({ build }: Workspace, tab: string): string | undefined {
  return build.value && codeIn(build.value.project, tab);
}

function applyFix(workspace: Workspace, { location: { file, start, end }, replacement }: Fix): void {
  const compiled = compiledCode(workspace, file);
  const current = codeIn(workspace.project.value, file);
  // The fix holds only for the text that was compiled.
  if (current === undefined || current !== compiled) {
    void workspace.compile();
    return;
  }
  const code = current.slice(0, start.offset) + replacement + current.slice(end.offset);
  workspace.goTo({ tab: file, ...start });
  workspace.edit((project) => setCode(project, file, code));
}

/** With compiling on request, the text may have been edited since the problem was found. */
function goToProblem(workspace: Workspace, { file, start }: Location): void {
  const lines = matchLines(compiledCode(workspace, file) ?? '', codeIn(workspace.project.value, file) ?? '');
  workspace.goTo({ tab: file, line: lines.get(start.line) ?? start.line, column: start.column });
}

function Problem({ workspace, diagnostic }: { workspace: Workspace; diagnostic: Diagnostic }): JSX.Element {
  const { severity, location, fix } = diagnostic;
  const visit = () => location && goToProblem(workspace, location);
  return (
    <li>
      <button type="button" class="problem" onClick={visit}>
        <Icon name={severity} />
        <Explanation diagnostic={diagnostic} />
        {location && (
          <span class="place">{`${location.file} ${location.start.line}:${location.start.column}`}</span>
        )}
      </button>
      {fix && (
        <button type="button" class="fix" onClick={() => applyFix(workspace, fix)}>
          {fixLabel(fix)}
        </button>
      )}
    </li>
  );
}

export function Problems({ workspace }: { workspace: Workspace }): JSX.Element | null {
  const diagnostics = workspace.build.value?.diagnostics ?? [];
  const errors = diagnostics.filter(({ severity }) => severity === 'error');
  const warnings = diagnostics.filter(({ severity }) => severity === 'warning');
  const uses = [...(workspace.build.value?.passes.values() ?? [])].flatMap(({ summary }) => summary.includes);
  const missing = uses.find(({ file }) => file === undefined);
  const supply = useLoaded(() => missing && import('./MissingInclude'), [missing !== undefined]);
  if (diagnostics.length === 0) return null;
  const totals = [
    errors.length && counted(errors.length, 'error'),
    warnings.length && counted(warnings.length, 'warning'),
  ];
  return (
    <details class="problems" open={errors.length > 0} aria-label="Problems">
      <summary>
        <Icon name={errors.length > 0 ? 'error' : 'warning'} />
        {totals.filter(Boolean).join(', ')}
      </summary>
      <Styles css={css} />
      <ul>
        {[...errors, ...warnings].slice(0, MOST_SHOWN).map((diagnostic, index) => (
          <Problem key={index} workspace={workspace} diagnostic={diagnostic} />
        ))}
      </ul>
      {supply.error && <p class="empty error">{supply.error.message}</p>}
      {missing && supply.value && (
        <supply.value.MissingInclude
          key={`${missing.from} ${missing.path}`}
          workspace={workspace}
          use={missing}
        />
      )}
    </details>
  );
}
