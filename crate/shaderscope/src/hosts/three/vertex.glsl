#define attribute in
#define varying out

// A material asks for each of these with a macro.
#if defined(USE_COLOR_ALPHA)
in vec4 color;
#elif defined(USE_COLOR)
in vec3 color;
#endif
#ifdef USE_TANGENT
in vec4 tangent;
#endif
#ifdef USE_UV1
in vec2 uv1;
#endif
#ifdef USE_INSTANCING
const mat4 instanceMatrix = mat4(1.0);
#endif
