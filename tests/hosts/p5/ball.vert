attribute vec3 aPosition;
attribute vec3 aNormal;
attribute vec2 aTexCoord;
uniform mat4 uModelViewMatrix;
uniform mat4 uProjectionMatrix;
uniform mat3 uNormalMatrix;
varying vec3 shade;

void main() {
    shade = vec3(aTexCoord.y, 0.5 + 0.5 * aNormal.x, 0.5 + 0.5 * (uNormalMatrix * aNormal).y);
    gl_Position = uProjectionMatrix * uModelViewMatrix * vec4(aPosition, 1.0);
}
