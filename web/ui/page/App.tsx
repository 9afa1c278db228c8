// The playground's layout.
import type { Extension } from '@codemirror/state';
import { useComputed, useSignal, useSignalEffect } from '@preact/signals';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { openLesson } from '../lessons/state';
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
import { Split } from '../widgets/Split';
import { Header } from './Header';
import { Presenter } from './Presenter';
import { StatusBar } from './StatusBar';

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

/** On a phone the code and the output take turns under the picture. */
const PHONE_PANES = [
  ['code', 'Code'],
  ['output', 'Compiler output'],
] as const;

export function App({ workspace, session }: PageProps): JSX.Element {
  const [phonePane, setPhonePane] = useState<'code' | 'output'>('code');
  const [isEnlarged, setIsEnlarged] = useState(false);
  const presented = useComputed(() => workspace.view.value.presented).value;
  const lesson = openLesson.value;
  const lessons = useLoaded(() => lesson && import('../lessons/LessonPanel'), [lesson !== undefined]).value;
  const keys = useSignal<Extension>([]);
  useSignalEffect(() => {
    if (!settings.value.vim) keys.value = [];
    else {
      import('@replit/codemirror-vim').then(({ vim }) => {
        keys.value = settings.value.vim ? vim({ status: true }) : [];
      }, reportFailure);
    }
  });
  const code = (
    <>
      {lesson && lessons && <lessons.LessonPanel workspace={workspace} {...lesson} />}
      <SourcePane workspace={workspace} extensions={keys} tools={<PassTools workspace={workspace} />}>
        <Channels workspace={workspace} />
      </SourcePane>
    </>
  );
  return (
    <>
      {presented ? <Presenter workspace={workspace} /> : <Header workspace={workspace} session={session} />}
      <main data-phone-pane={phonePane} data-presented={presented?.join(' ')}>
        <Split direction="row" label="Width of the code" initial={isEnlarged ? 30 : lesson ? 47 : 50}>
          {code}
          <Split
            direction="column"
            label="Height of the picture"
            initial={isEnlarged ? 22 : lesson || presented ? 32 : 54}
          >
            <PreviewPane workspace={workspace} />
            <OutputPane workspace={workspace}>
              <span class="enlarge">
                <IconButton
                  icon="expand"
                  label="More room for the output"
                  pressed={isEnlarged}
                  onClick={() => setIsEnlarged(!isEnlarged)}
                />
              </span>
            </OutputPane>
          </Split>
        </Split>
      </main>
      <nav class="phone-panes" aria-label="Panes">
        {PHONE_PANES.map(([pane, label]) => (
          <button
            key={pane}
            type="button"
            aria-pressed={pane === phonePane}
            onClick={() => setPhonePane(pane)}
          >
            {label}
          </button>
        ))}
      </nav>
      {!presented && <StatusBar workspace={workspace} session={session} />}
      <Notices />
    </>
  );
}
