// The header's dialogs, which load together when the first is opened.
import './dialogs.css';

export { LessonsDialog } from '../lessons/LessonsDialog';
export { ClipDialog } from './ClipDialog';
export { EngineDialog } from './EngineDialog';
export { Gallery } from './Gallery';
export { LibraryDialog } from './LibraryDialog';
export { SettingsDialog } from './SettingsDialog';
export { ShareDialog } from './ShareDialog';
