precision highp float;
uniform sampler2D tex0;
uniform vec2 texelSize;
uniform vec2 canvasSize;
varying vec2 vTexCoord;

void main() {
    vec4 color = texture2D(tex0, vTexCoord + 9.0 * texelSize);
    gl_FragColor = vec4(color.rg, step(20.0, vTexCoord.y * canvasSize.y), 1.0);
}
