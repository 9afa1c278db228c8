// The inputs that a host and the embed are both given. They are read from the text here, with no help from our compiler.

/** @typedef {{ host: string, name: string, fragment: string, vertex?: string }} HostedShader */
/** @typedef {{ name: string, type: string, value?: number[] }} Uniform */

export const SIZE = { width: 128, height: 64 };
const TIME = 1.7;
/** What docs/hosts.md says that a transition has come to at that time. */
const PROGRESS = 0.4;
/** ISF's package shows a pass its forerunner's target of the frame before, so a chain of them takes this long to fill. */
const FRAMES_OF_PASSES = 12;

/** @type {[names: RegExp, value: number[]][]} */
const BY_NAME = [
  [/^(u_?)?time$/i, [TIME]],
  [/^(u_?)?resolution$|^canvasSize$/i, [SIZE.width, SIZE.height]],
  [/^texelSize$/, [1 / SIZE.width, 1 / SIZE.height]],
  [/^u?frameCount$/i, [1]],
];

/** @param {string} text */
const withoutComments = (text) => text.replace(/\/\/.*|\/\*[\s\S]*?\*\//g, ' ');

/** @param {string} type */
const lengthOf = (type) => Number(/vec(\d)/.exec(type)?.[1] ?? 1);

/** three.js fills these itself. Any other matrix is given as the identity. */
const THREES_MATRICES = ['modelMatrix', 'viewMatrix', 'modelViewMatrix', 'projectionMatrix'];
const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

/**
 * @param {string} name
 * @param {string} type
 */
function madeUpValue(name, type) {
  const known = BY_NAME.find(([names]) => names.test(name));
  return (
    known?.[1] ?? (/^(float|vec)/.test(type) ? [0.35, 0.6, 0.8, 1] : [1, 1, 1, 1]).slice(0, lengthOf(type))
  );
}

/**
 * @param {string} comment such as `// = vec2(0.5)`
 * @param {string} type
 */
function defaultValue(comment, type) {
  const [, value = '0'] = /=\s*(?:\w+\()?([^;)]*)/.exec(comment) ?? [];
  const parts = value.split(',').map((part) => (part.includes('true') ? 1 : Number.parseFloat(part) || 0));
  return Array.from({ length: lengthOf(type) }, (_, index) => parts[parts.length === 1 ? 0 : index] ?? 0);
}

/**
 * @param {HostedShader} shader
 * @returns {Uniform[]}
 */
function uniformsOf({ host, fragment, vertex = '' }) {
  if (host === 'isf') {
    /** @type {{ INPUTS?: { NAME: string, TYPE: string }[] }} */
    const { INPUTS = [] } = JSON.parse(/\/\*([\s\S]*?)\*\//.exec(fragment)?.[1] ?? '{}');
    const names = INPUTS.map(({ NAME }) => NAME);
    const isTransition = ['startImage', 'endImage', 'progress'].every((name) => names.includes(name));
    const images = INPUTS.filter(({ TYPE }) => TYPE === 'image').map(({ NAME }) => ({
      name: NAME,
      type: 'sampler2D',
    }));
    return isTransition ? [...images, { name: 'progress', type: 'float', value: [PROGRESS] }] : images;
  }
  // A chunk of three.js declares a uniform too.
  const ofChunk = fragment.includes('<tonemapping_pars_fragment>')
    ? 'uniform float toneMappingExposure;'
    : '';
  const lines = `${fragment}\n${vertex}\n${ofChunk}`.matchAll(
    /^\s*uniform\s+(?:\w+p\s+)?(\w+)\s+([\w\s,]+);(.*)/gm,
  );
  return [...lines].flatMap(([, type = '', names = '', comment = '']) =>
    names.split(',').map((spaced) => {
      const name = spaced.trim();
      if (host === 'three' && type === 'mat4' && !THREES_MATRICES.includes(name))
        return { name, type, value: IDENTITY };
      if (/^(sampler|mat)/.test(type)) return { name, type };
      return {
        name,
        type,
        value: host === 'gl-transitions' ? defaultValue(comment, type) : madeUpValue(name, type),
      };
    }),
  );
}

/** @param {HostedShader} shader */
export function jobFor(shader) {
  const { host, fragment, vertex = '' } = shader;
  const code = withoutComments(`${fragment}\n${vertex}`);
  const uniforms = uniformsOf(shader);
  /** @param {string} name */
  const isRead = (name) =>
    code
      .replace(/\buniform\b[^;]*;/g, '')
      .split(/\W+/)
      .includes(name);
  const own = uniforms
    .filter(({ name, type }) => type === 'sampler2D' && isRead(name))
    .map(({ name }) => name);
  const names = host === 'gl-transitions' ? ['from', 'to', ...own] : [...new Set(own)];
  // A transition crops a picture of another shape.
  const pictures = names.map((name, index) => ({
    name,
    address: `/pictures/${name === 'to' ? 'square' : 'wide'}-${index}.png`,
  }));
  const isMesh =
    host === 'p5'
      ? /aNormal[\s\S]*aNormal/.test(code)
      : /\b(normal|beginnormal_vertex)\b/.test(withoutComments(vertex));
  const frames = host === 'isf' && fragment.includes('"PASSES"') ? FRAMES_OF_PASSES : 1;
  return { ...shader, ...SIZE, time: TIME, progress: PROGRESS, frames, uniforms, pictures, isMesh };
}
