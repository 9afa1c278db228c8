// What the renderer asks of WebGPU, and how it waits for it.
import { exposeDevice, finishOnlyAtSubmit } from './mocks';
import { colorAt, expect, GREEN, project, snapshot, test, toy } from './support';

const IN_GREEN = project(toy('vec4(0, 1, 0, 1)'));

const painting = (workgroup: string, image: string): string => `#version 430
  layout(${workgroup}) in; ${image} uniform image2D picture;
  void main() { imageStore(picture, ivec2(gl_GlobalInvocationID.xy), vec4(0, 1, 0, 1)); }`;

test.beforeEach(({ tab }) => tab.goto('/pages/embed.html'));

test('the device has its adapter’s limits, and its features for shaders @webgpu', async ({ tab }) => {
  await tab.evaluate(exposeDevice);
  await snapshot(tab, IN_GREEN);
  const [device, adapter] = await tab.evaluate(async () =>
    [window.device, (await navigator.gpu.requestAdapter()) as GPUAdapter].map(({ features, limits }) => ({
      features: [...features]
        .filter((name) => /^(shader-f16|subgroups|texture-formats-tier\d)$/.test(name))
        .sort(),
      limits: [
        limits.maxComputeInvocationsPerWorkgroup,
        limits.maxComputeWorkgroupStorageSize,
        limits.maxStorageBuffersPerShaderStage,
      ],
    })),
  );
  expect(device).toEqual(adapter);
});

test('a plain device will do where a better one is refused @webgpu', async ({ tab }) => {
  await tab.evaluate(() => {
    const { requestDevice } = GPUAdapter.prototype;
    GPUAdapter.prototype.requestDevice = function (wanted?: GPUDeviceDescriptor) {
      return wanted?.requiredLimits ? Promise.reject(new Error('no')) : requestDevice.call(this);
    };
  });
  const code = painting('local_size_x = 8', 'layout(rgba8, binding = 0) writeonly');
  expect(colorAt(await snapshot(tab, project(code)))).toEqual(GREEN);
});

test('an image that is only written needs no `writeonly`, in any usual format @webgpu', async ({ tab }) => {
  for (const format of ['rgba32f', 'rgba16f', 'rgba8', 'rgba8_snorm', 'rg32f']) {
    const code = painting('local_size_x = 8, local_size_y = 8', `layout(${format}, binding = 0)`);
    expect.soft(colorAt(await snapshot(tab, project(code))), format).toEqual(GREEN);
  }
});

// Chromium's software GPU has neither of the next two, and Mesa's has both.
test('a workgroup of 1,024 @webgpu @firefox', async ({ tab }) => {
  const code = painting('local_size_x = 32, local_size_y = 32', 'layout(rgba8, binding = 0) writeonly');
  expect(colorAt(await snapshot(tab, project(code)))).toEqual(GREEN);
});

test('16-bit floats @webgpu @firefox', async ({ tab }) => {
  const code = `enable f16;
    @fragment fn main(@builtin(position) at: vec4f) -> @location(0) vec4f {
      return vec4f(0, f32(f16(at.x) * 0.0h + 1.0h), 0, 1);
    }`;
  expect(colorAt(await snapshot(tab, project(code)))).toEqual(GREEN);
});

test('a discarded WGSL fragment still gives its neighbour a derivative @webgpu', async ({ tab }) => {
  const code = `@fragment fn main(@builtin(position) p: vec4f) -> @location(0) vec4f {
      if i32(p.x) % 2 == 1 { discard; }
      var v = 0.0;
      for (var k = 0; k < i32(p.x) + 2; k++) { v += 3.0; }
      return select(vec4f(1, 0, 0, 1), vec4f(0, 1, 0, 1), dpdxFine(v) == 3.0);
    }`;
  const { data } = await snapshot(tab, project(code), { width: 8, height: 8 });
  const kept = Array.from({ length: 32 }, (_, index) => [...data.slice(8 * index, 8 * index + 3)]);
  expect(kept).toEqual(Array(32).fill(GREEN));
});

test('no wait for the GPU is left to the browser’s own timer @webgpu', async ({ tab }) => {
  await tab.evaluate(finishOnlyAtSubmit);
  expect(colorAt(await snapshot(tab, IN_GREEN, { frames: 2 }))).toEqual(GREEN);
});
