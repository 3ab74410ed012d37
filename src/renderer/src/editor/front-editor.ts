import { shallowRef } from 'vue';
import type { EditorContext } from './context';

/** For code that must not load Monaco. Unset until the editor has loaded. */
export const mainEditor = shallowRef<EditorContext['editor']>();
