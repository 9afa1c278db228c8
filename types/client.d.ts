// `shaderscope/client`: the type of what the Vite plugin imports.
declare module '*?wgsl' {
  const shader: { wgsl: string; reflection: import('shaderscope').Reflection };
  export default shader;
}
