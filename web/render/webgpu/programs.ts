// Drawing and compute programs on WebGPU.
import type { Varying } from '../../compiler/types';
import {
  attributeLocations,
  type Call,
  entryPoint,
  PreviewError,
  type Program,
  type ProgramSource,
  type Size,
  type StorageContents,
  vertexCount,
  WebGpuRefusal,
} from '../core/backend';
import { parseType, RUNTIME_ARRAY_LENGTH } from '../core/layout';
import { viewOf } from './blit';
import type { Context } from './context';
import { Resources } from './resources';
import type { WebGpuTexture } from './texture';

const DEPTH_FORMAT = 'depth24plus';

export async function createProgram(context: Context, source: ProgramSource): Promise<Program> {
  const { device } = context;
  device.pushErrorScope('validation');
  const made = entryPoint(source.shader, 'fragment') ? drawing(context, source) : computing(context, source);
  // The first error is the cause, such as a mistake in the WGSL. The pipeline's own only follows from it.
  const [cause, result] = await Promise.all([device.popErrorScope(), made.catch((error: Error) => error)]);
  if (result instanceof PreviewError) throw result;
  if (result instanceof Error) throw new WebGpuRefusal((cause ?? result).message);
  return result;
}

/** A vertex shader that hands its attributes on to the fragment shader. */
function passThrough(inputs: Varying[]): string {
  const parts = inputs.map(({ type, location }, index) => {
    const { rows, scalar } = parseType(type);
    const element = { float: 'f32', int: 'i32', uint: 'u32', bool: 'u32' }[scalar];
    const name = rows === 1 ? element : `vec${rows}<${element}>`;
    return {
      field: `@location(${location}) ${scalar === 'float' ? '' : '@interpolate(flat)'} out${index}: ${name},`,
      parameter: `@location(${index + 1}) in${index}: vec4f,`,
      value: `${name}(in${index}.${'xyzw'.slice(0, rows)}),`,
    };
  });
  const all = (key: 'field' | 'parameter' | 'value') => parts.map((part) => part[key]).join(' ');
  return `struct Out { @builtin(position) position: vec4f, ${all('field')} }
    @vertex fn main(@location(0) position: vec4f, ${all('parameter')}) -> Out {
      return Out(position, ${all('value')});
    }`;
}

async function drawing(context: Context, source: ProgramSource): Promise<Program> {
  const { device } = context;
  const { shader, vertex, format } = source;
  const fragment = entryPoint(shader, 'fragment');
  const module = device.createShaderModule({ code: shader.wgsl });
  const resources = new Resources(context, source, GPUShaderStage.FRAGMENT);
  const attributes = attributeLocations(source).map(
    (shaderLocation, index): GPUVertexAttribute => ({
      shaderLocation,
      offset: 16 * index,
      format: 'float32x4',
    }),
  );
  const pipeline = await device.createRenderPipelineAsync({
    layout: resources.layout,
    vertex: {
      module: device.createShaderModule({ code: vertex?.wgsl ?? passThrough(fragment?.inputs ?? []) }),
      entryPoint: vertex && entryPoint(vertex, 'vertex')?.name,
      buffers: [{ arrayStride: 16 * attributes.length, attributes }],
    },
    fragment: { module, entryPoint: fragment?.name, targets: [{ format }] },
    depthStencil: vertex && { format: DEPTH_FORMAT, depthWriteEnabled: true, depthCompare: 'less-equal' },
  });
  return new Drawing(context, resources, pipeline, attributes.length, vertex !== undefined);
}

async function computing(context: Context, source: ProgramSource): Promise<Program> {
  const resources = new Resources(context, source, GPUShaderStage.COMPUTE);
  const pipeline = await context.device.createComputePipelineAsync({
    layout: resources.layout,
    compute: {
      module: context.device.createShaderModule({ code: source.shader.wgsl }),
      entryPoint: entryPoint(source.shader, 'compute')?.name,
    },
  });
  return new Computing(context, resources, pipeline, source);
}

abstract class WebGpuProgram implements Program {
  constructor(
    protected readonly context: Context,
    protected readonly resources: Resources,
  ) {}

  abstract run(call: Call): void;

  readStorage(): Promise<StorageContents[]> {
    return this.resources.readStorage();
  }

  clearStorage(): void {
    this.resources.release();
  }

  destroy(): void {
    this.resources.release();
  }
}

class Drawing extends WebGpuProgram {
  #uploaded?: { vertices: Float32Array; buffer: GPUBuffer };
  #depth?: GPUTexture;

  constructor(
    context: Context,
    resources: Resources,
    private readonly pipeline: GPURenderPipeline,
    private readonly attributeCount: number,
    private readonly hasDepth: boolean,
  ) {
    super(context, resources);
  }

  run(call: Call): void {
    const { device, timer } = this.context;
    const target = call.target as WebGpuTexture;
    const groups = this.resources.bind(call);
    const encoder = device.createCommandEncoder();
    const pass = encoder.beginRenderPass({
      colorAttachments: [
        {
          view: viewOf({ texture: target.texture, layer: call.layer }),
          loadOp: call.clear ? 'clear' : 'load',
          storeOp: 'store',
        },
      ],
      depthStencilAttachment: this.hasDepth ? this.#depthAttachment(target.shape) : undefined,
      timestampWrites: timer.timestampWrites(),
    });
    pass.setPipeline(this.pipeline);
    for (const [index, group] of groups.entries()) pass.setBindGroup(index, group);
    pass.setVertexBuffer(0, this.#vertexBuffer(call.vertices));
    pass.draw(vertexCount(call.vertices, this.attributeCount));
    pass.end();
    device.queue.submit([encoder.finish()]);
    target.markChanged();
  }

  #vertexBuffer(vertices: Float32Array<ArrayBuffer>): GPUBuffer {
    if (this.#uploaded?.vertices !== vertices) {
      const { device } = this.context;
      const usage = GPUBufferUsage.VERTEX | GPUBufferUsage.COPY_DST;
      this.#uploaded?.buffer.destroy();
      this.#uploaded = { vertices, buffer: device.createBuffer({ size: vertices.byteLength, usage }) };
      device.queue.writeBuffer(this.#uploaded.buffer, 0, vertices);
    }
    return this.#uploaded.buffer;
  }

  #depthAttachment({ width, height }: Size): GPURenderPassDepthStencilAttachment {
    if (this.#depth?.width !== width || this.#depth.height !== height) {
      this.#depth?.destroy();
      const usage = GPUTextureUsage.RENDER_ATTACHMENT;
      this.#depth = this.context.device.createTexture({ size: [width, height], format: DEPTH_FORMAT, usage });
    }
    return {
      view: this.#depth.createView(),
      depthClearValue: 1,
      depthLoadOp: 'clear',
      depthStoreOp: 'discard',
    };
  }

  override destroy(): void {
    super.destroy();
    this.#uploaded?.buffer.destroy();
    this.#depth?.destroy();
  }
}

/** Runs once for each pixel of the image that it writes, or else for each element of a storage array. */
class Computing extends WebGpuProgram {
  constructor(
    context: Context,
    resources: Resources,
    private readonly pipeline: GPUComputePipeline,
    private readonly source: ProgramSource,
  ) {
    super(context, resources);
  }

  run(call: Call): void {
    const { device, timer, blitter } = this.context;
    const { shader } = this.source;
    const target = call.target as WebGpuTexture;
    const image = shader.reflection.bindings.find(
      (b) => b.kind === 'storage-texture' && b.access !== 'read-only',
    );
    const { width, height } = image ? target.shape : { width: RUNTIME_ARRAY_LENGTH, height: 1 };
    const [across, down] = entryPoint(shader, 'compute')?.workgroupSize ?? [1, 1];

    const groups = this.resources.bind(call);
    const encoder = device.createCommandEncoder();
    const pass = encoder.beginComputePass({ timestampWrites: timer.timestampWrites() });
    pass.setPipeline(this.pipeline);
    for (const [index, group] of groups.entries()) pass.setBindGroup(index, group);
    pass.dispatchWorkgroups(Math.ceil(width / across), Math.ceil(height / down));
    pass.end();
    device.queue.submit([encoder.finish()]);
    if (!image) return;
    blitter.draw('copy', { texture: this.resources.image(image, target.shape) }, target);
    target.markChanged();
  }
}
