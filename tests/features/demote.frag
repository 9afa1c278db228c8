// wgsl: discard
#version 450
#extension GL_EXT_demote_to_helper_invocation : require
#extension GL_EXT_terminate_invocation : require
layout(location = 0) out vec4 color;

void main() {
    if (gl_FragCoord.x < 1.0) terminateInvocation;
    if (gl_FragCoord.y < 1.0) demote;
    color = dFdx(gl_FragCoord);
}
