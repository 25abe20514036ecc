#version 100
attribute vec4 place;
attribute vec4 color;
attribute vec4 mode;
attribute vec4 lengths;

// As for quads.
uniform vec4 View[3];

varying vec2 uv;
varying vec4 tint;
varying vec4 edge;
// The kind, the blend, the zoom, and whether edges are hard.
varying vec4 how;
varying vec4 sizes;

void main() {
    gl_Position = vec4(View[0].xy * place.x + View[0].zw * place.y + View[1].xy, 0.0, 1.0);
    uv = place.zw;
    tint = color / 255.0;
    edge = vec4(0.0);
    how = vec4(mode.xy, View[2].xy);
    sizes = lengths;
}
