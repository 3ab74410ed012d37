<script setup lang="ts">
import { fileName } from '../../../../core/errors';
import { figureText, limitText } from '../../../../core/protocol/number-text';
import { evidenceText, marginText, type LimitProposal } from '../../../../core/protocol/proposals';
import CommandButton from '../../components/CommandButton.vue';
import FindingList from '../../components/FindingList.vue';
import JobStatus from '../../components/JobStatus.vue';
import PagedItems from '../../components/PagedItems.vue';
import { visible } from '../../format';
import { useTabStore } from '../../stores/tabs';
import { useLimitStore } from './store';

const store = useLimitStore();
const tabs = useTabStore();

const nameOf = ({ stage, tensor }: LimitProposal): string =>
  visible(stage === tensor ? tensor : `${stage} › ${tensor}`);
</script>

<template>
  <div class="stack">
    <div class="bar">
      <JobStatus
        label="Limits"
        :running="store.running"
        :stale="store.stale"
        :verdict="store.report?.verdict === 'pass' ? 'info' : store.report?.verdict"
        @stop="store.stop"
      >
        {{
          store.report?.verdict === 'pass'
            ? evidenceText(store.report)
            : 'No limit can be proposed.'
        }}
      </JobStatus>
      <CommandButton v-if="!store.running" command="limits.propose">Propose</CommandButton>
    </div>
    <div v-if="store.report" class="body grow">
      <FindingList :findings="store.report.findings" />
      <PagedItems v-slot="{ page }" :items="store.report.rows">
        <table v-if="page.length > 0" class="figures" aria-label="Proposed limits">
          <thead>
            <tr>
              <th>Row</th>
              <th>Now</th>
              <th title="The least relL1 that passes the kernel">Observed</th>
              <th title="The least relL1 that would pass a mutant or a rival">Nearest wrong</th>
              <th>Margin</th>
              <th>Proposed</th>
              <td />
            </tr>
          </thead>
          <tbody v-for="row in page" :key="row.path.join()">
            <tr>
              <td>{{ nameOf(row) }}</td>
              <td>
                {{ store.taken.has(row) && row.proposed ? limitText(row.proposed) : row.current }}
              </td>
              <td>{{ figureText(row.observed) }}</td>
              <td>{{ row.nearest ? figureText(row.nearest.error) : '' }}</td>
              <td>{{ marginText(row.margin) }}</td>
              <td class="proposed">{{ row.proposed === null ? '' : limitText(row.proposed) }}</td>
              <td>
                <button
                  v-if="row.proposed !== null"
                  :disabled="store.stale || store.taken.has(row)"
                  :aria-label="`Use the limit of ${nameOf(row)}`"
                  @click="store.take([row])"
                >
                  Use
                </button>
              </td>
            </tr>
            <tr v-if="row.nearest || row.remark">
              <td class="evidence" colspan="7">
                <p v-if="row.nearest" class="muted">
                  <button class="link" @click="tabs.openText(row.nearest)">
                    {{ visible(fileName(row.nearest.file)) }}:{{ row.nearest.line }}
                  </button>
                  <span class="mono">{{ visible(row.nearest.name) }}</span>
                </p>
                <p v-if="row.remark" class="tone-warn">{{ visible(row.remark) }}</p>
              </td>
            </tr>
          </tbody>
        </table></PagedItems
      >
    </div>
    <p v-else class="empty">
      A limit is proposed between the kernel's own error and that of the nearest mutant or rival.
    </p>
  </div>
</template>

<style scoped>
.bar {
  padding-block: 4px;
}
.body {
  padding: 6px;
  overflow: auto;
}
tbody {
  border-bottom: 1px solid var(--line);
}
.figures tbody tr:first-child td {
  padding-block: 3px;
}
.proposed {
  font-weight: 600;
}
.figures .evidence {
  height: auto;
  padding-bottom: 5px;
  font-size: 12px;
  overflow-wrap: anywhere;
  white-space: normal;
}
.link {
  margin-right: 8px;
}
</style>
