#version 100
attribute vec3 position;
attribute vec2 texcoord;
attribute vec4 color0;
// macroquad's own drawing leaves this zero, which means no style. See `Dress` in sprites.rs.
attribute vec4 normal;

uniform mat4 Model;
uniform mat4 Projection;

// The texture's coordinates, then which corner of the sprite's rectangle of it they are.
varying vec4 uv;
varying vec4 tint;
varying vec4 flash;
// Outline, glow, colorize and dissolve.
varying vec4 levels;
// Texels from the corner of that rectangle, then its size.
varying vec4 local;
// Where the style is in its table, or less than 0 for none.
varying float row;

vec3 bytesOf(float number) {
    float high = floor(number / 65536.0);
    float middle = floor((number - high * 65536.0) / 256.0);
    return vec3(high, middle, number - high * 65536.0 - middle * 256.0);
}

void main() {
    vec3 place = position;
    vec3 extra = bytesOf(normal.y);
    tint = color0 / 255.0;
    flash = vec4(bytesOf(normal.x) / max(extra.x, 1.0), extra.x / 255.0);
    uv = vec4(texcoord, 0.0, 0.0);
    levels = vec4(0.0);
    local = vec4(0.0);
    row = -1.0;
    if (normal.z != 0.0) {
        vec2 side = step(normal.zw, vec2(0.0));
        vec2 extent = floor(abs(normal.zw) / 1024.0);
        vec2 rest = abs(normal.zw) - extent * 1024.0;
        uv.zw = side;
        local = vec4(side * (extent + 2.0 * rest.y) - rest.y, extent);
        levels = vec4(bytesOf(position.z) / vec3(64.0, 64.0, 255.0), rest.x / 1023.0);
        row = (extra.z + 0.5) / 256.0;
        place.z = 0.0;
    }
    gl_Position = Projection * Model * vec4(place, 1.0);
}
