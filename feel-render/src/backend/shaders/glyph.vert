#version 100
attribute vec2 corner;
attribute vec2 origin;
attribute vec4 sides;
attribute vec4 frame;
attribute vec4 top;
attribute vec4 bottom;
attribute vec4 outline;
attribute vec3 lengths;

// As for quads.
uniform vec4 View[3];

// As for triangles, whose fragment shader it shares.
varying vec2 uv;
varying vec4 tint;
varying vec4 edge;
varying vec4 how;
varying vec4 sizes;

void main() {
    vec2 world = origin + sides.xy * corner.x + sides.zw * corner.y;
    gl_Position = vec4(View[0].xy * world.x + View[0].zw * world.y + View[1].xy, 0.0, 1.0);
    uv = mix(frame.xy, frame.zw, corner);
    tint = mix(top, bottom, corner.y) / 255.0;
    edge = outline / 255.0;
    how = vec4(3.0, 0.0, View[2].xy);
    sizes = vec4(lengths, 0.0);
}
