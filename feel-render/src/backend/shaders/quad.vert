#version 100
attribute vec2 corner;
attribute vec4 box;
attribute float rotation;
attribute vec4 color;
attribute vec4 frame;

// The camera's matrix; its translation and the sign of down; its zoom and whether edges are hard.
uniform vec4 View[3];

varying highp vec2 uv;
varying lowp vec4 tint;
// Whether it is additive, and whether it is cut out.
varying lowp vec2 blend;

void main() {
    vec2 local = (corner - 0.5) * box.zw * vec2(1.0, View[1].z);
    vec2 world = box.xy + cos(rotation) * local + sin(rotation) * vec2(-local.y, local.x);
    gl_Position = vec4(View[0].xy * world.x + View[0].zw * world.y + View[1].xy, 0.0, 1.0);
    vec4 steps = floor(frame * 0.5);
    uv = mix(steps.xy, steps.zw, corner) / 16384.0;
    blend = frame.xy - 2.0 * steps.xy;
    tint = color / 255.0;
}
