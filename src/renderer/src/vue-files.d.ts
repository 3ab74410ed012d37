// For ESLint, whose compiler cannot read a .vue file. vue-tsc finds the real types first.
declare module '*.vue' {
  import type { DefineComponent } from 'vue';

  const component: DefineComponent;
  export default component;
}
