import { defineStore } from 'pinia';
import { computed } from 'vue';
import { engine } from '../../bridge';
import { useQuery } from '../../components/use-query';
import { useRunStore } from '../../stores/run';
import { useTabStore } from '../../stores/tabs';

export const useGalleryStore = defineStore('gallery', () => {
  const run = useRunStore();
  const tabs = useTabStore();

  const shipped = useQuery(() => engine.shippedCases());
  const findings = computed(() => shipped.findings);
  const cases = computed(() =>
    (shipped.value ?? []).toSorted((a, b) => Number(b.featured) - Number(a.featured)),
  );
  const families = computed(() =>
    [...new Set(cases.value.map(({ family }) => family))].map((name) => ({
      name,
      cases: cases.value.filter(({ family }) => family === name),
    })),
  );
  const showsExample = computed(() => cases.value.some(({ path }) => path === run.casePath));

  function open(path: string): void {
    tabs.remove('gallery');
    run.open(path);
  }

  return { families, findings, showsExample, open };
});
