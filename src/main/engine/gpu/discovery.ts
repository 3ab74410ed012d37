import { existsSync } from 'node:fs';
import { KernelscopeError } from '../../../core/errors';
import type { AdapterDetails, AdapterSetting } from '../../../core/protocol/run';
import {
  driverEnvironment,
  fetchRuntime,
  missingAdapterAdvice,
  softwareDrivers,
} from '../../runtime';
import { Runner } from './runner';

/** One way to start a runner, which may or may not find an adapter. */
export interface Candidate {
  /** Unset for whatever the system's own drivers give. */
  software?: string;
  env: Record<string, string>;
  flags: string[];
}

const GPU_DEVICE_FILES = ['/dev/dri', '/dev/nvidiactl', '/dev/dxg'];
const LANE_BITS = 32;

const mayHaveGpu = (): boolean =>
  process.platform !== 'linux' || GPU_DEVICE_FILES.some((path) => existsSync(path));

const driversAreChosen = (): boolean =>
  Boolean(process.env.VK_DRIVER_FILES ?? process.env.VK_ICD_FILENAMES);

function candidates({ name, native, subgroupSize }: AdapterSetting): Candidate[] {
  const toggles = [
    // Without these, NVIDIA's driver offers neither f16 nor subgroup matrices.
    'allow_unsafe_apis',
    'vulkan_enable_f16_on_nvidia',
    ...(native ? ['disable_robustness', 'disable_workgroup_init'] : []),
  ];
  const flags = [
    `enable-dawn-features=${toggles.join()}`,
    'disable-dawn-features=timestamp_quantization',
  ];
  const env: Record<string, string> = subgroupSize
    ? { LP_NATIVE_VECTOR_WIDTH: String(subgroupSize * LANE_BITS) }
    : {};
  const software = softwareDrivers().map((driver) => ({
    software: driver.id,
    flags,
    env: { ...env, ...driverEnvironment(driver) },
  }));
  const system = [
    { flags, env },
    ...(name === undefined ? [] : [{ flags: [...flags, `adapter=${name}`], env }]),
  ];
  const named = software.filter((candidate) => candidate.software === name?.toLowerCase());
  if (named.length > 0) return [...named, ...system];
  return mayHaveGpu() || driversAreChosen() ? [...system, ...software] : [...software, ...system];
}

function isMeant(
  { id, name, driver, software, subgroupSizes }: AdapterDetails,
  setting: AdapterSetting,
): boolean {
  const wanted = setting.name?.toLowerCase() ?? '';
  if (
    setting.subgroupSize !== undefined &&
    subgroupSizes?.some((size) => size !== setting.subgroupSize) !== false
  )
    return false;
  return wanted === 'gpu'
    ? !software
    : [id, name, driver].some((text) => text.toLowerCase().includes(wanted));
}

/** Every adapter that answers, fastest first. */
export async function listAdapters(): Promise<AdapterDetails[]> {
  const runners = await Promise.all(candidates({}).map((candidate) => Runner.start(candidate)));
  const adapters = runners.flatMap((runner) => runner?.adapter ?? []);
  for (const runner of runners) runner?.close();
  const distinct = adapters.filter(
    ({ id }, index) => adapters.findIndex((other) => other.id === id) === index,
  );
  const rank = ({ id, software }: AdapterDetails): number =>
    Number(software) + Number(id === 'swiftshader');
  return distinct.sort((a, b) => rank(a) - rank(b));
}

/** How a runner differs from the usual one. */
export interface Manner {
  /** It gets the processor only when nothing else wants it. */
  inBackground?: boolean;
  /** lavapipe skips LLVM's optimizer, which takes longer than a small case runs. */
  unoptimized?: boolean;
}

export async function startRunner(setting: AdapterSetting, manner: Manner): Promise<Runner> {
  const seen = new Set<string>();
  for (const candidate of candidates(setting)) {
    const env = { ...candidate.env, ...(manner.unoptimized && { GALLIVM_PERF: 'nopt' }) };
    const runner = await Runner.start({ ...candidate, env }, manner.inBackground);
    if (runner && isMeant(runner.adapter, setting)) return runner;
    if (runner) seen.add(runner.adapter.id);
    runner?.close();
  }
  if (seen.size === 0 && fetchRuntime()) return startRunner(setting, manner);
  const wanted = [
    setting.name && `matches "${setting.name}"`,
    setting.subgroupSize && `has subgroups of ${setting.subgroupSize}`,
  ];
  const message =
    seen.size > 0
      ? `No adapter ${wanted.filter(Boolean).join(' and ')}. This machine has ${[...seen].join(', ')}.`
      : `There is no WebGPU adapter. ${missingAdapterAdvice()}`;
  throw new KernelscopeError({ kind: 'device', message });
}
