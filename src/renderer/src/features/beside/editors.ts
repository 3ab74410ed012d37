import { shallowRef } from 'vue';
import type { EditorContext } from '../../editor/context';

/** The two editors of the side-by-side view, while it is open. */
export const sideEditors = shallowRef<Record<'a' | 'b', EditorContext['editor']>>();
