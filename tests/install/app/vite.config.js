import shaderscope from 'shaderscope/vite';

export default { plugins: [shaderscope({ opt: 2 })] };
