import { createPinia } from 'pinia';
import { createApp } from 'vue';
import { ownTask } from './own-task';
import AppShell from './shell/AppShell.vue';
import { showError } from './shell/dialogs';
import { contribute, type Feature } from './shell/feature';
import { loadSession } from './shell/session';
import { loadFonts } from './theme/palette';
import './theme/theme.css';
import './theme/controls.css';

const FEATURES = import.meta.glob<() => Feature>('./features/*/index.ts', {
  eager: true,
  import: 'default',
});

await Promise.all([loadSession(), loadFonts()]);
const app = createApp(AppShell).use(createPinia());
app.config.errorHandler = (error) => {
  console.error(error);
  showError(error);
};
for (const setUp of Object.values(FEATURES)) contribute(setUp());
await ownTask();
app.mount('#app');
