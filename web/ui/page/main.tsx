// The playground's start.
import './early';
import { effect } from '@preact/signals';
import { render } from 'preact';
import { avoidInlineStyles } from '../code/look';
import { recall } from '../session/memory';
import { Session } from '../session/session';
import { settings } from '../session/settings';
import { reportFailure } from '../widgets/notices';
import { browserWorkspace } from '../workspace/browser';
import { App } from './App';
import { screen } from './screen';
import { acceptTransfers } from './transfers';

/** Where a tab remembers the file that it follows. */
const FOLLOWED = 'followed';
/** `shaderscope-playground FILE` prints this address. Its query is dropped, so that no shared link has it. */
const isAskedToFollow = location.search === '?follow';
if (isAskedToFollow) history.replaceState(history.state, '', location.pathname + location.hash);

const workspace = browserWorkspace();
const session: Session = new Session(workspace, async (fragment) =>
  (await import('../lessons/opening')).followStepLink(session, fragment),
);

/** Stores the whole site for use offline, once that no longer competes with the first picture. */
function prepareForOffline(): void {
  const stop = effect(() => {
    if (workspace.progress.value === 'working') return;
    queueMicrotask(() => stop());
    // Where this fails the page is no worse off than without it.
    navigator.serviceWorker?.register('./offline.js').catch(() => {});
  });
}

effect(() => {
  document.documentElement.dataset.theme = settings.value.theme;
  workspace.compilesAsYouType.value = settings.value.compileAsYouType;
});
effect(() => {
  document.documentElement.dataset.screen = screen.value;
});
effect(() => {
  document.title = `${workspace.project.value.title} · Shaderscope`;
});

await session.start();
if (isAskedToFollow || recall('sessionStorage', FOLLOWED)) {
  import('../session/served').then(
    ({ followServed }) => followServed(session, FOLLOWED, isAskedToFollow),
    reportFailure,
  );
}
workspace.connect();
avoidInlineStyles();
acceptTransfers(session);
render(<App workspace={workspace} session={session} />, document.body);
if (import.meta.env.PROD) prepareForOffline();
