// Runs in the page: draws a shader with its host's own package, as that package's manual says to.
import glTransition from 'gl-transition';
import { Renderer as IsfRenderer } from 'interactive-shader-format';
import P5 from 'p5';
import * as three from 'three';

/** Where the embed's camera starts. */
const EYE = [Math.cos(0.45) * Math.sin(0.6), Math.sin(0.45), Math.cos(0.45) * Math.cos(0.6)].map(
  (part) => 3.6 * part,
);
const [FIELD_OF_VIEW, NEAR, FAR] = [45, 0.1, 100];

function webGlFor({ width, height }) {
  const canvas = Object.assign(document.createElement('canvas'), { width, height });
  return canvas.getContext('webgl', { antialias: false });
}

function isf(job, pictures, use) {
  const gl = use(webGlFor(job));
  for (const name of ['OES_texture_float', 'OES_texture_float_linear', 'WEBGL_color_buffer_float'])
    gl.getExtension(name);
  const renderer = new IsfRenderer(gl);
  renderer.loadSource(job.fragment, job.vertex);
  if (!renderer.valid) throw new Error(renderer.error.message);
  if (Object.keys(renderer.model.imports).length > 0) throw new Error('it loads no imported images');
  // It would size the targets in the middle of the first frame, and so lose that frame.
  for (const { buffer, width, height } of renderer.model.passes)
    buffer.setSize(renderer.evaluateSize(gl.canvas, width), renderer.evaluateSize(gl.canvas, height));
  for (let frame = 0; frame < job.frames; frame++) {
    // It would read the real clock.
    renderer.setDateUniforms = () => {
      renderer.setValue('TIME', job.time + frame / 60);
      renderer.setValue('TIMEDELTA', 1 / 60);
      renderer.setValue('FRAMEINDEX', frame);
      renderer.setValue('DATE', [2020, 2, 2, 3600]);
    };
    // A draw gives the first texture units to the passes, whatever they held.
    renderer.contextState.textureIndex = renderer.renderBuffers.length;
    for (const [name, value] of [...pictures, ...Object.entries(valuesOf(job))])
      renderer.setValue(name, value);
    renderer.draw(gl.canvas);
  }
}

function transition(job, pictures, use) {
  const gl = use(webGlFor(job));
  const textureOf = (picture) => {
    const texture = gl.createTexture();
    const bind = (unit) => {
      gl.activeTexture(gl.TEXTURE0 + unit);
      gl.bindTexture(gl.TEXTURE_2D, texture);
      return unit;
    };
    bind(0);
    gl.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, true);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, picture);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
    for (const side of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T])
      gl.texParameteri(gl.TEXTURE_2D, side, gl.CLAMP_TO_EDGE);
    return { bind, shape: [picture.width, picture.height] };
  };
  const { from, to, ...others } = Object.fromEntries(
    pictures.map(([name, picture]) => [name, textureOf(picture)]),
  );
  const paramsTypes = Object.fromEntries(job.uniforms.map(({ name, type }) => [name, type]));
  const defaultParams = { ...valuesOf(job), ...others };
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
  gl.bufferData(gl.ARRAY_BUFFER, Float32Array.of(-1, -1, -1, 3, 3, -1), gl.STATIC_DRAW);
  glTransition.default(gl, { glsl: job.fragment, paramsTypes, defaultParams }).draw(job.progress, from, to);
}

function valuesOf({ uniforms }) {
  const given = uniforms.filter(({ value }) => value);
  return Object.fromEntries(given.map(({ name, value }) => [name, value.length === 1 ? value[0] : value]));
}

function threeScene(job, material) {
  if (!job.isMesh) {
    return [
      new three.Mesh(new three.PlaneGeometry(2, 2), material),
      new three.OrthographicCamera(-1, 1, 1, -1, 0, 1),
    ];
  }
  const camera = new three.PerspectiveCamera(FIELD_OF_VIEW, job.width / job.height, NEAR, FAR);
  camera.position.set(...EYE);
  camera.lookAt(0, 0, 0);
  return [new three.Mesh(new three.SphereGeometry(1, 64, 64, Math.PI / 2), material), camera];
}

function threeJs(job, pictures, use) {
  const renderer = new three.WebGLRenderer();
  const gl = use(renderer.getContext());
  renderer.setSize(job.width, job.height);
  renderer.debug.onShaderError = (_, __, vertex, fragment) => {
    throw new Error(gl.getShaderInfoLog(vertex) + gl.getShaderInfoLog(fragment));
  };
  const values = valuesOf(job);
  for (const [name, picture] of pictures) {
    values[name] = Object.assign(new three.CanvasTexture(picture), { minFilter: three.LinearFilter });
  }
  const Material = /attribute vec3 position/.test(job.vertex)
    ? three.RawShaderMaterial
    : three.ShaderMaterial;
  const uniforms = Object.fromEntries(Object.entries(values).map(([name, value]) => [name, { value }]));
  const material = new Material({ vertexShader: job.vertex, fragmentShader: job.fragment, uniforms });
  renderer.render(...threeScene(job, material));
}

async function p5(job, pictures, use) {
  const sketch = await new Promise((ready) => {
    new P5((made) => Object.assign(made, { setup: () => ready(made) }));
  });
  try {
    sketch.noLoop();
    sketch._glAttributes = { antialias: false };
    sketch.pixelDensity(1);
    sketch.createCanvas(job.width, job.height, sketch.WEBGL);
    use(sketch.drawingContext);
    sketch.noStroke();
    const imageOf = (picture) => {
      const image = sketch.createImage(picture.width, picture.height);
      image.drawingContext.drawImage(picture, 0, 0);
      return image;
    };
    const shader = job.vertex
      ? sketch.createShader(job.vertex, job.fragment)
      : sketch.createFilterShader(job.fragment);
    sketch.shader(shader);
    if (!sketch.drawingContext.getProgramParameter(shader._glProgram, sketch.drawingContext.LINK_STATUS))
      throw new Error('it does not link');
    for (const [name, value] of Object.entries(valuesOf(job))) shader.setUniform(name, value);
    for (const [name, picture] of pictures) shader.setUniform(name, imageOf(picture));
    if (job.isMesh) {
      sketch.perspective(sketch.radians(FIELD_OF_VIEW), job.width / job.height, NEAR, FAR);
      sketch.camera(EYE[0], -EYE[1], EYE[2], 0, 0, 0, 0, 1, 0);
      sketch.sphere(1, 64, 64);
    } else {
      sketch.rect(-job.width / 2, -job.height / 2, job.width, job.height);
    }
  } finally {
    setTimeout(() => sketch.remove());
  }
}

const DRAWERS = { isf, 'gl-transitions': transition, three: threeJs, p5 };

async function canvasOf(address) {
  const bitmap = await createImageBitmap(await (await fetch(address)).blob());
  const canvas = Object.assign(document.createElement('canvas'), {
    width: bitmap.width,
    height: bitmap.height,
  });
  canvas.getContext('2d', { willReadFrequently: true }).drawImage(bitmap, 0, 0);
  return canvas;
}

/** Gives the bytes that the host left in its canvas, from the top row. */
globalThis.drawInHost = async (job) => {
  const pictures = await Promise.all(
    job.pictures.map(async ({ name, address }) => [name, await canvasOf(address)]),
  );
  let gl;
  const use = (context) => {
    gl = context;
    return context;
  };
  try {
    await DRAWERS[job.host](job, pictures, use);
    const bytes = new Uint8Array(4 * job.width * job.height);
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    gl.readPixels(0, 0, job.width, job.height, gl.RGBA, gl.UNSIGNED_BYTE, bytes);
    const row = (y) => [...bytes.subarray(4 * job.width * y, 4 * job.width * (y + 1))];
    return Array.from({ length: job.height }, (_, y) => row(job.height - 1 - y)).flat();
  } finally {
    // A page may have only a few contexts.
    gl?.getExtension('WEBGL_lose_context')?.loseContext();
  }
};
