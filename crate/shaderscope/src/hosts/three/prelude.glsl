#version 300 es
precision highp float;
precision highp int;
precision highp sampler2D;
precision highp samplerCube;
precision highp sampler3D;
precision highp sampler2DArray;
precision highp sampler2DShadow;
precision highp isampler2D;
precision highp usampler2D;
#define HIGH_PRECISION

// A material may still use the names of GLSL ES 1.00.
#define texture2D texture
#define textureCube texture
#define texture2DProj textureProj
#define texture2DLodEXT textureLod
#define textureCubeLodEXT textureLod
#define texture2DProjLodEXT textureProjLod
#define texture2DGradEXT textureGrad
#define textureCubeGradEXT textureGrad
#define texture2DProjGradEXT textureProjGrad
#define gl_FragDepthEXT gl_FragDepth

// The scene here has no lights and no clipping planes.
#define NUM_DIR_LIGHTS 0
#define NUM_POINT_LIGHTS 0
#define NUM_SPOT_LIGHTS 0
#define NUM_HEMI_LIGHTS 0
#define NUM_RECT_AREA_LIGHTS 0
#define NUM_CLIPPING_PLANES 0
