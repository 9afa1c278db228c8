// Makes programs on WebGPU, and holds the kind that draws.
import type { Varying } from '../../compiler/types';
import {
  attributesOf,
  bindingsOf,
  type Call,
  countsOf,
  entryPoint,
  PreviewError,
  type Program,
  type ProgramSource,
  type Size,
  WebGpuRefusal,
} from '../core/backend';
import { parseType } from '../core/layout';
import { isPlain } from '../core/scene';
import { viewOf } from './blit';
import type { Context } from './context';
import { Resources } from './resources';
import type { WebGpuTexture } from './texture';

const DEPTH_FORMAT = 'depth24plus';

const ATTRIBUTE_FORMATS = {
  float: 'float32x4',
  int: 'sint32x4',
  uint: 'uint32x4',
  bool: 'uint32x4',
} as const;

function blendState(blend: 'alpha' | 'add'): GPUBlendState {
  const dstFactor = blend === 'add' ? 'one' : 'one-minus-src-alpha';
  return { color: { srcFactor: 'src-alpha', dstFactor }, alpha: { srcFactor: 'one', dstFactor } };
}

export async function createProgram(context: Context, source: ProgramSource): Promise<Program> {
  const { device } = context;
  const isKernel = !entryPoint(source.shader, 'fragment');
  const compute = isKernel || !bindingsOf(source).every(isPlain) ? await import('./compute') : undefined;
  const make = async () => {
    const resources = new Resources(context, source, compute?.layoutEntry);
    return compute && isKernel
      ? compute.createKernel(context, source, resources)
      : drawing(context, source, resources);
  };
  device.pushErrorScope('validation');
  const made = make();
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

async function drawing(context: Context, source: ProgramSource, resources: Resources): Promise<Program> {
  const { device } = context;
  const { shader, vertex, format } = source;
  const { topology, isPerInstance, blend = 'none' } = source.draw ?? {};
  const fragment = entryPoint(shader, 'fragment');
  const module = device.createShaderModule({ code: shader.wgsl });
  const attributes = attributesOf(source).map(
    ({ location, type }, index): GPUVertexAttribute => ({
      shaderLocation: location,
      offset: 16 * index,
      format: ATTRIBUTE_FORMATS[parseType(type).scalar],
    }),
  );
  const writesColor = fragment?.outputs.some(({ location }) => location === 0);
  const stepMode = isPerInstance ? 'instance' : 'vertex';
  const pipeline = await device.createRenderPipelineAsync({
    layout: resources.layout,
    vertex: {
      module: device.createShaderModule({ code: vertex?.wgsl ?? passThrough(fragment?.inputs ?? []) }),
      entryPoint: vertex && entryPoint(vertex, 'vertex')?.name,
      constants: vertex?.constants,
      buffers: attributes.length > 0 ? [{ arrayStride: 16 * attributes.length, attributes, stepMode }] : [],
    },
    primitive: { topology },
    fragment: {
      module,
      entryPoint: fragment?.name,
      constants: shader.constants,
      targets: [
        {
          format,
          writeMask: writesColor ? GPUColorWrite.ALL : 0,
          blend: blend === 'none' ? undefined : blendState(blend),
        },
      ],
    },
    depthStencil: vertex && {
      format: DEPTH_FORMAT,
      depthWriteEnabled: blend === 'none',
      depthCompare: 'less-equal',
    },
  });
  return new Drawing(context, resources, pipeline, source);
}

class Drawing implements Program {
  #uploaded?: { vertices: Float32Array; buffer: GPUBuffer };
  #depth?: GPUTexture;

  constructor(
    private readonly context: Context,
    private readonly resources: Resources,
    private readonly pipeline: GPURenderPipeline,
    private readonly source: ProgramSource,
  ) {}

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
      depthStencilAttachment: this.source.vertex && this.#depthAttachment(target.shape),
      timestampWrites: timer.timestampWrites(),
    });
    pass.setPipeline(this.pipeline);
    for (const [index, group] of groups.entries()) pass.setBindGroup(index, group);
    if (call.vertices.length > 0) pass.setVertexBuffer(0, this.#vertexBuffer(call.vertices));
    pass.draw(...countsOf(this.source, call.vertices));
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

  rest(): void {
    this.#depth?.destroy();
    this.#depth = undefined;
  }

  destroy(): void {
    this.resources.release();
    this.#uploaded?.buffer.destroy();
    this.rest();
  }
}
