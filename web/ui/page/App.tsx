// The parts of the playground.
import type { Extension } from '@codemirror/state';
import { useComputed, useSignal, useSignalEffect } from '@preact/signals';
import type { JSX } from 'preact';
import { lessonPanel } from '../lessons/state';
import { OutputPane } from '../outputs/OutputPane';
import { PreviewPane } from '../preview/PreviewPane';
import type { PageProps } from '../session/props';
import { settings } from '../session/settings';
import { Channels } from '../source/Channels';
import { PassTools } from '../source/PassTools';
import { SourcePane } from '../source/SourcePane';
import { useLoaded } from '../widgets/hooks';
import { Icon, IconButton } from '../widgets/Icon';
import { dismiss, notices, reportFailure } from '../widgets/notices';
import { Prose } from '../widgets/Prose';
import { LanguageChoice, LevelChoice } from './CompilerChoices';
import { Header } from './Header';
import { LayoutChoice, useLayout } from './LayoutChoice';
import { Legend } from './Legend';
import { Panes } from './Panes';
import { StatusBar } from './StatusBar';
import { screen } from './screen';

function Notices(): JSX.Element {
  return (
    <div class="notices" aria-live="polite">
      {notices.value.map((notice) => (
        <div key={notice.text} class="notice" role={notice.kind === 'error' ? 'alert' : undefined}>
          <Icon name={notice.kind === 'error' ? 'error' : 'info'} />
          <p>
            <Prose text={notice.text} />
          </p>
          {notice.action && (
            <button
              type="button"
              onClick={() => {
                dismiss(notice);
                notice.action?.run();
              }}
            >
              {notice.action.label}
            </button>
          )}
          <IconButton icon="close" label="Dismiss" onClick={() => dismiss(notice)} />
        </div>
      ))}
    </div>
  );
}

export function App({ workspace, session }: PageProps): JSX.Element {
  const layout = useLayout(workspace);
  const presented = useComputed(() => workspace.view.value.presented).value;
  const presenting = useLoaded(
    () => presented && import('./Presenter').catch(reportFailure),
    [presented !== undefined],
  ).value;
  const keys = useSignal<Extension>([]);
  useSignalEffect(() => {
    if (!settings.value.vim) keys.value = [];
    else {
      import('@replit/codemirror-vim').then(({ vim }) => {
        keys.value = settings.value.vim ? vim({ status: true }) : [];
      }, reportFailure);
    }
  });
  const layoutChoice = <LayoutChoice workspace={workspace} layout={layout} />;
  const isTall = screen.value === 'tall';
  const sourceTools = (
    <>
      <PassTools workspace={workspace} />
      <LanguageChoice workspace={workspace} />
    </>
  );
  return (
    <>
      <Header workspace={workspace} session={session} hidden={Boolean(presented && presenting)}>
        {!isTall && layoutChoice}
      </Header>
      {presented && presenting && <presenting.Presenter workspace={workspace} />}
      <Panes
        name={layout.value}
        presented={presented}
        lesson={lessonPanel.value}
        source={
          <SourcePane
            workspace={workspace}
            extensions={keys}
            tools={sourceTools}
            legend={<Legend workspace={workspace} />}
          >
            <Channels workspace={workspace} />
          </SourcePane>
        }
        preview={<PreviewPane workspace={workspace} />}
        output={
          <OutputPane workspace={workspace}>
            <LevelChoice workspace={workspace} />
          </OutputPane>
        }
      />
      {isTall && !presented && layoutChoice}
      {!presented && <StatusBar workspace={workspace} session={session} />}
      <Notices />
    </>
  );
}
