// From the text of two shaders to a WebGL2 program.
import { PreviewError } from '../core/backend';

const GL = WebGL2RenderingContext;

export function link(gl: WebGL2RenderingContext, vertex: string, fragment: string): WebGLProgram {
  const program = gl.createProgram();
  const shaders = [vertex, fragment].map((text, index) => {
    const shader = gl.createShader(index === 0 ? GL.VERTEX_SHADER : GL.FRAGMENT_SHADER) as WebGLShader;
    gl.shaderSource(shader, text);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
    return shader;
  });
  gl.linkProgram(program);
  const isLinked: boolean = gl.getProgramParameter(program, GL.LINK_STATUS);
  const logs = isLinked ? [] : shaders.map((shader) => gl.getShaderInfoLog(shader));
  for (const shader of shaders) gl.deleteShader(shader);
  if (isLinked) return program;

  // The program's log may only say that a shader did not compile, and a shader's may hold only warnings.
  logs.push(gl.getProgramInfoLog(program));
  gl.deleteProgram(program);
  throw new PreviewError(`WebGL2: ${logs.join('').replaceAll('\0', '').trim()}`);
}
