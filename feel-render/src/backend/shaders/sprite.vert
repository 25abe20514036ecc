#version 100
attribute vec3 position;
attribute vec2 texcoord;
attribute vec4 color0;
// macroquad's own drawing leaves this zero, which means no flash.
attribute vec4 normal;

uniform mat4 Model;
uniform mat4 Projection;

varying highp vec2 uv;
varying lowp vec4 tint;
varying lowp vec4 flash;

void main() {
    gl_Position = Projection * Model * vec4(position, 1.0);
    uv = texcoord;
    tint = color0 / 255.0;
    flash = normal;
}
