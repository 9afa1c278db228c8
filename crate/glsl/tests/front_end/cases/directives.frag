#version 300 es
#define A 1
#define A 2 //~ error: already defined
#define GL_MINE //~ error: reserved
#undef __LINE__ //~ error: built in
#define F(a, a) a //~ error: two parameters
#if UNSET //~ error: `UNSET` is not a macro
#elif 0 && 1 / 0
#else
#else //~ error: after `#else`
#endif
#if 0
#nonsense ' é
#endif
#defin B //~ error: unknown directive
#extension GL_NO_such : require //~ error: not supported
#extension GL_NO_such : enable //~ warning: not supported
#version 300 es //~ error: must come first
#line 100
#if __LINE__ == 100
#error counted //~ error: #error counted
#endif
#ifdef A //~ error: no `#endif`
