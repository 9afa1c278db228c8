// Runs twelve of ggml's Vulkan kernels on the interpreter, before and after optimizing, on random data. The right values are
// worked out here, from the definitions of the formats and of the operations.
//
//   cargo build -p shaderscope-kernels && node bench/ggml.mjs modern-glsl.jsonl
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { root } from '../scripts/shell.mjs';

/**
 * `buffers` go by binding, and the last is the result, whose numbers are of the kind `result`.
 * @typedef {object} Kernel
 * @property {string} name
 * @property {number} groups
 * @property {Record<number, number>} constants
 * @property {Record<string, number>} settings
 * @property {Buffer[]} buffers
 * @property {'half' | 'float' | 'int'} result
 * @property {number[]} expected
 */

/** @typedef {{ bytes: Buffer, values: number[] }} Data */

/** The interpreter's. */
const SUBGROUP_SIZE = 64;

let seed = 1;
/** @param {number} limit */
function randomBelow(limit) {
  seed = (seed * 48271) % 2147483647;
  return seed % limit;
}

/**
 * @template T
 * @param {number} length
 * @param {(index: number) => T} make
 */
const list = (length, make) => Array.from({ length }, (_, index) => make(index));
/** @param {number[]} numbers */
const sum = (numbers) => numbers.reduce((total, each) => total + each, 0);
/** @param {number} count */
const randomBytes = (count) => Buffer.from(list(count, () => randomBelow(256)));

/** @param {number} bits those of a finite 16-bit float */
function fromHalf(bits) {
  const [exponent, fraction] = [(bits >> 10) & 31, bits & 1023];
  const magnitude = exponent === 0 ? fraction * 2 ** -24 : (1024 + fraction) * 2 ** (exponent - 25);
  return bits & 0x8000 ? -magnitude : magnitude;
}

/**
 * Writes a half between 1/16 and 1/8 at `offset`, and gives it.
 * @param {Buffer} block
 * @param {number} offset
 */
function scaleAt(block, offset) {
  block.writeUInt16LE(0x2c00 + randomBelow(1024), offset);
  return fromHalf(block.readUInt16LE(offset));
}

/**
 * Of 32 numbers in 16 bytes, the first half are the low four bits and the second the high four.
 * @param {Buffer} block
 * @param {number} start
 * @param {number} index
 */
const nibble = (block, start, index) => (block.readUInt8(start + (index % 16)) >> (index < 16 ? 0 : 4)) & 15;

/**
 * Random blocks of a format. `decode` puts scales in a block, and gives the numbers that it then holds.
 * @param {number} size
 * @param {(block: Buffer) => number[]} decode
 * @returns {(count: number) => Data}
 */
const format = (size, decode) => (count) => {
  const blocks = list(count, () => randomBytes(size));
  const values = blocks.flatMap(decode);
  return { bytes: Buffer.concat(blocks), values };
};

const q4_0 = format(18, (block) => {
  const scale = scaleAt(block, 0);
  return list(32, (index) => scale * (nibble(block, 2, index) - 8));
});

const q4_1 = format(20, (block) => {
  const [scale, least] = [scaleAt(block, 0), scaleAt(block, 2)];
  return list(32, (index) => scale * nibble(block, 4, index) + least);
});

const q5_0 = format(22, (block) => {
  const scale = scaleAt(block, 0);
  return list(
    32,
    (index) => scale * (nibble(block, 6, index) + 16 * ((block.readUInt32LE(2) >>> index) & 1) - 16),
  );
});

const q5_1 = format(24, (block) => {
  const [scale, least] = [scaleAt(block, 0), scaleAt(block, 2)];
  return list(
    32,
    (index) => scale * (nibble(block, 8, index) + 16 * ((block.readUInt32LE(4) >>> index) & 1)) + least,
  );
});

/** Eight runs of 32 numbers, each with a scale and a minimum of six bits. */
const q4_k = format(144, (block) => {
  const [scale, least] = [scaleAt(block, 0), scaleAt(block, 2)];
  const packed = (/** @type {number} */ index) => block.readUInt8(4 + index);
  return list(256, (index) => {
    const run = index >> 5;
    const factor = run < 4 ? packed(run) & 63 : (packed(run + 4) & 15) + 16 * (packed(run - 4) >> 6);
    const offset = run < 4 ? packed(run + 4) & 63 : (packed(run + 4) >> 4) + 16 * (packed(run) >> 6);
    const number = (block.readUInt8(16 + 32 * (run >> 1) + (index % 32)) >> (4 * (run % 2))) & 15;
    return scale * factor * number - least * offset;
  });
});

/** Sixteen runs of 16 numbers of six bits, each with a signed scale. */
const q6_k = format(210, (block) => {
  const scale = scaleAt(block, 208);
  return list(256, (index) => {
    const [side, quarter] = [index >> 7, (index >> 5) & 3];
    const low = (block.readUInt8(64 * side + (index % 64)) >> (4 * (quarter >> 1))) & 15;
    const high = (block.readUInt8(128 + 32 * side + (index % 32)) >> (2 * quarter)) & 3;
    return scale * block.readInt8(192 + (index >> 4)) * (low + 16 * high - 32);
  });
});

/** Four runs of 32 signed bytes. Each has a scale, and that times the run's sum, which is exact here. */
const q8_1 = format(144, (block) => {
  const HALF_OF_ONE = 0x3c00;
  return list(4, (run) => {
    const numbers = list(32, (index) => (index === 0 ? 64 : randomBelow(5) - 2));
    numbers.forEach((number, index) => void block.writeInt8(number, 16 + 32 * run + index));
    const total = sum(numbers);
    const exponent = Math.floor(Math.log2(total));
    block.writeUInt16LE(HALF_OF_ONE, 4 * run);
    block.writeUInt16LE(((exponent + 15) << 10) + (total * 2 ** (10 - exponent) - 1024), 4 * run + 2);
    return numbers;
  }).flat();
});

/**
 * @param {number} count
 * @returns {Data}
 */
function floats(count) {
  const values = list(count, () => (randomBelow(20001) - 10000) / 4096);
  return { bytes: Buffer.from(Float32Array.from(values).buffer), values };
}

/**
 * @param {string} name
 * @param {Data} data
 * @param {number} perGroup
 * @returns {Kernel}
 */
function dequantize(name, { bytes, values }, perGroup) {
  return {
    name,
    groups: Math.ceil(values.length / perGroup),
    constants: {},
    settings: { nel: values.length },
    buffers: [bytes, Buffer.alloc(2 * values.length)],
    result: 'half',
    expected: values,
  };
}

/**
 * Five rows, two to a workgroup, so that the last has one left.
 * @param {string} name
 * @param {Data} matrix
 * @param {Data} vector
 * @returns {Kernel}
 */
function multiply(name, matrix, vector) {
  const columns = vector.values.length;
  const product = (/** @type {number} */ row) =>
    sum(vector.values.map((each, column) => each * (matrix.values[row * columns + column] ?? Number.NaN)));
  return {
    name,
    groups: 3,
    constants: { 0: SUBGROUP_SIZE, 1: 2, 2: 1 },
    settings: { ncols: columns, stride_a: columns, stride_b: columns, stride_d: 5 },
    buffers: [matrix.bytes, vector.bytes, Buffer.alloc(4 * 5)],
    result: 'float',
    expected: list(5, product),
  };
}

/**
 * A kernel that works on each of three rows of 700 floats.
 * @param {string} name
 * @param {Pick<Kernel, 'constants' | 'settings' | 'result'>} details
 * @param {(row: number[]) => number[]} compute
 * @returns {Kernel}
 */
function byRows(name, details, compute) {
  const { bytes, values } = floats(3 * 700);
  const expected = list(3, (row) => compute(values.slice(700 * row, 700 * (row + 1)))).flat();
  return { name, groups: 3, buffers: [bytes, Buffer.alloc(4 * expected.length)], expected, ...details };
}

/** @returns {Kernel} */
function countEqual() {
  const [left, right] = [list(1300, () => randomBelow(3)), list(1300, () => randomBelow(3))];
  return {
    name: 'count_equal_i32',
    groups: 3,
    constants: { 0: 32 },
    settings: { KX: 1300 },
    buffers: [
      Buffer.from(Int32Array.from(left).buffer),
      Buffer.from(Int32Array.from(right).buffer),
      Buffer.alloc(4),
    ],
    result: 'int',
    expected: [left.filter((each, index) => each === right[index]).length],
  };
}

// These kernels divide by multiplying and shifting. A multiplier of 0 and a shift of 31 put every row in the first plane.
const ROWS = { n_cols: 700, nb01: 700, ne0_12L: 31, ne0_1L: 31 };

const KERNELS = [
  dequantize('dequant_q4_1', q4_1(150), 4096),
  dequantize('dequant_q5_0', q5_0(150), 4096),
  dequantize('dequant_q5_1', q5_1(150), 4096),
  dequantize('dequant_q4_k', q4_k(5), 65536),
  dequantize('dequant_q6_k', q6_k(5), 65536),
  multiply('mul_mat_vec_q5_1_f32_f32_subgroup_no_shmem', q5_1(5 * 40), floats(1280)),
  multiply('mul_mat_vec_q4_k_q8_1_f32', q4_k(5 * 5), q8_1(10)),
  multiply('mul_mat_vec_q6_k_f32_f32', q6_k(5 * 5), floats(1280)),
  multiply('mul_mat_vec_q4_0_q8_1_f32', q4_0(5 * 40), q8_1(10)),
  byRows(
    'cumsum_f32',
    { constants: { 0: 128, 1: SUBGROUP_SIZE }, settings: { ...ROWS, nb11: 700 }, result: 'float' },
    (row) => row.map((_, index) => sum(row.slice(0, index + 1))),
  ),
  byRows('argmax_f32', { constants: { 0: 32 }, settings: { KX: 700, KY: 3 }, result: 'int' }, (row) => [
    row.indexOf(Math.max(...row)),
  ]),
  countEqual(),
];

/**
 * The first wrong number, if there is one. A half may be one step off, and a float by the rounding of a long sum.
 * @param {Kernel} kernel
 * @param {Buffer} bytes
 */
function firstFault({ result, expected }, bytes) {
  const largest = Math.max(...expected.map(Math.abs));
  for (const [index, wanted] of expected.entries()) {
    let got = result === 'half' ? fromHalf(bytes.readUInt16LE(2 * index)) : bytes.readInt32LE(4 * index);
    if (result === 'float') got = bytes.readFloatLE(4 * index);
    const allowed = { half: Math.abs(wanted) * 2 ** -10 + 2 ** -20, float: largest * 1e-5, int: 0 }[result];
    if (!(Math.abs(got - wanted) <= allowed)) return `number ${index} is ${got}, and not ${wanted}`;
  }
  return undefined;
}

const [, , suite] = process.argv;
if (!suite) throw new Error('name the file of shaders, which has a line of JSON for each');
const lines = readFileSync(suite, 'utf8').trim().split('\n');
const shaders = lines.map((line) => /** @type {{ name: string, source: string }} */ (JSON.parse(line)));
const runner = path.join(root, 'target/debug/dispatch');

for (const level of [0, 2]) {
  let right = 0;
  for (const kernel of KERNELS) {
    const source = shaders.find(({ name }) => name.replace(/\.comp$/, '') === `ggml.${kernel.name}`)?.source;
    if (!source) throw new Error(`${suite} has no ggml.${kernel.name}`);
    const buffers = kernel.buffers.map((buffer) => [...buffer]);
    const input = JSON.stringify({ ...kernel, source, level, groups: [kernel.groups, 1, 1], buffers });
    const after = /** @type {number[][]} */ (JSON.parse(execFileSync(runner, { input, encoding: 'utf8' })));
    const fault = firstFault(kernel, Buffer.from(after.at(-1) ?? []));
    if (fault) console.log(`FAIL ${kernel.name} at -O${level}: ${fault}`);
    else right++;
  }
  console.log(`-O${level}: ${right} of ${KERNELS.length}`);
  if (right < KERNELS.length) process.exitCode = 1;
}
