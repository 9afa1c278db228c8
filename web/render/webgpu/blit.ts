// Draws one texture over another: for presenting, converting, flipping and making mipmaps.

const SOURCE = `
@group(0) @binding(0) var source: texture_2d<f32>;

struct Corner { @builtin(position) position: vec4f, @location(0) uv: vec2f }

@vertex fn corner(@builtin(vertex_index) index: u32) -> Corner {
  let uv = vec2f(f32(index & 1) * 2, f32(index & 2));
  // Halfway in depth, where GL's z of 0 is.
  return Corner(vec4f(uv.x * 2 - 1, 1 - uv.y * 2, 0.5, 1), uv);
}

fn texel(at: vec2f) -> vec4f {
  return textureLoad(source, clamp(vec2i(at), vec2i(0), vec2i(textureDimensions(source)) - 1), 0);
}

@fragment fn copy(in: Corner) -> @location(0) vec4f {
  return texel(in.position.xy);
}

@fragment fn opaque(in: Corner) -> @location(0) vec4f {
  return vec4f(texel(in.position.xy).rgb, 1);
}

@fragment fn flip(in: Corner) -> @location(0) vec4f {
  return texel(vec2f(in.position.x, f32(textureDimensions(source).y) - in.position.y));
}

// From linear light to sRGB, stretched to fit.
@fragment fn encode(in: Corner) -> @location(0) vec4f {
  let light = saturate(texel(in.uv * vec2f(textureDimensions(source))).rgb);
  return vec4f(select(1.055 * pow(light, vec3f(1 / 2.4)) - 0.055, 12.92 * light, light <= vec3f(0.0031308)), 1);
}

// Interpolates by hand, because not every device can filter 32-bit floats.
@fragment fn shrink(in: Corner) -> @location(0) vec4f {
  let centre = in.uv * vec2f(textureDimensions(source)) - 0.5;
  let at = floor(centre);
  let weight = centre - at;
  let upper = mix(texel(at), texel(at + vec2f(1, 0)), weight.x);
  let lower = mix(texel(at + vec2f(0, 1)), texel(at + 1), weight.x);
  return mix(upper, lower, weight.y);
}`;

type Mode = 'copy' | 'opaque' | 'flip' | 'encode' | 'shrink';

/** One mip level of one layer. */
export interface Slice {
  texture: GPUTexture;
  level?: number;
  layer?: number;
}

export function viewOf({ texture, level = 0, layer = 0 }: Slice): GPUTextureView {
  return texture.createView({
    dimension: '2d',
    baseMipLevel: level,
    mipLevelCount: 1,
    baseArrayLayer: layer,
    arrayLayerCount: 1,
  });
}

export class Blitter {
  readonly #module: GPUShaderModule;
  readonly #layout: GPUBindGroupLayout;
  readonly #pipelines = new Map<string, GPURenderPipeline>();

  constructor(private readonly device: GPUDevice) {
    this.#module = device.createShaderModule({ code: SOURCE });
    this.#layout = device.createBindGroupLayout({
      entries: [
        { binding: 0, visibility: GPUShaderStage.FRAGMENT, texture: { sampleType: 'unfilterable-float' } },
      ],
    });
  }

  draw(mode: Mode, from: Slice, to: Slice): void {
    const encoder = this.device.createCommandEncoder();
    const pass = encoder.beginRenderPass({
      colorAttachments: [{ view: viewOf(to), loadOp: 'clear', storeOp: 'store' }],
    });
    const entries = [{ binding: 0, resource: viewOf(from) }];
    pass.setPipeline(this.#pipeline(mode, to.texture.format));
    pass.setBindGroup(0, this.device.createBindGroup({ layout: this.#layout, entries }));
    pass.draw(3);
    pass.end();
    this.device.queue.submit([encoder.finish()]);
  }

  #pipeline(mode: Mode, format: GPUTextureFormat): GPURenderPipeline {
    const key = `${mode} ${format}`;
    const pipeline =
      this.#pipelines.get(key) ??
      this.device.createRenderPipeline({
        layout: this.device.createPipelineLayout({ bindGroupLayouts: [this.#layout] }),
        vertex: { module: this.#module },
        fragment: { module: this.#module, entryPoint: mode, targets: [{ format }] },
      });
    this.#pipelines.set(key, pipeline);
    return pipeline;
  }
}
