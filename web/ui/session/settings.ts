// The user's preferences, which belong to no project.
import { signal } from '@preact/signals';
import * as v from 'valibot';
import { recall, remember } from './memory';

const KEY = 'settings.v1';
export const THEMES = ['system', 'light', 'dark'] as const;
export const LAYOUT_NAMES = ['write', 'inspect', 'debug'] as const;
export type LayoutName = (typeof LAYOUT_NAMES)[number];

const SettingsSchema = v.object({
  theme: v.fallback(v.picklist(THEMES), 'system'),
  layout: v.fallback(v.picklist(LAYOUT_NAMES), 'write'),
  vim: v.fallback(v.boolean(), false),
  compileAsYouType: v.fallback(v.boolean(), true),
});
type Settings = v.InferOutput<typeof SettingsSchema>;

export const settings = signal(v.parse(SettingsSchema, { ...(recall('localStorage', KEY) as object) }));

export function changeSettings(change: Partial<Settings>): void {
  settings.value = { ...settings.value, ...change };
  remember('localStorage', KEY, settings.value);
}
