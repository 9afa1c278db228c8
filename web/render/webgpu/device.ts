// Requests a device with its adapter's limits and features. By default it would get only WebGPU's minimum.

/** Those that a shader can need, and those that the renderer uses where it can. */
const WANTED_FEATURES = [
  'core-features-and-limits',
  'shader-f16',
  'subgroups',
  'clip-distances',
  'dual-source-blending',
  'primitive-index',
  'texture-formats-tier1',
  'texture-formats-tier2',
  'bgra8unorm-storage',
  'float32-filterable',
  'float32-blendable',
  'timestamp-query',
];

function allOf({ features, limits }: GPUAdapter): GPUDeviceDescriptor {
  const requiredLimits: Record<string, number> = {};
  // The limits are getters on the prototype, which `Object.entries` would not find.
  for (const name in limits) requiredLimits[name] = Reflect.get(limits, name);
  const requiredFeatures = WANTED_FEATURES.filter((name) => features.has(name)) as GPUFeatureName[];
  return { requiredFeatures, requiredLimits };
}

async function request(
  describe: (adapter: GPUAdapter) => GPUDeviceDescriptor,
): Promise<GPUDevice | undefined> {
  const adapter = await navigator.gpu?.requestAdapter();
  return adapter?.requestDevice(describe(adapter));
}

/** Gives nothing where there is no adapter. A plain device is better than none, should the request fail. */
export function requestDevice(): Promise<GPUDevice | undefined> {
  return request(allOf).catch(() => request(() => ({})));
}
