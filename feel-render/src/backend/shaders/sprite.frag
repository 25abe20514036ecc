uniform sampler2D Texture;
uniform sampler2D Styles;

varying vec4 uv;
varying vec4 tint;
varying vec4 flash;
varying vec4 levels;
varying vec4 local;
varying float row;

// The corner of the sprite's rectangle in texels, and the size of a texel.
vec2 origin;
vec2 texel;

// In texels from that corner. All beyond the rectangle is clear, whatever an atlas holds there.
vec4 source(vec2 p) {
    vec4 color = texture2D(Texture, (origin + clamp(p, vec2(0.5), local.zw - 0.5)) * texel);
    vec2 inside = step(0.0, p) * step(p, local.zw);
    return vec4(color.rgb, 1.0) * color.a * inside.x * inside.y;
}

// See `StyleRow`. The texture's size follows it.
vec4 setting(float column) {
    return texture2D(Styles, vec2((column + 0.5) / 9.0, row));
}

vec4 counts(float column) {
    return floor(setting(column) * 255.0 + 0.5);
}

float texels(vec2 sixteenths) {
    return sixteenths.x * 16.0 + sixteenths.y / 16.0;
}

vec4 styled() {
    vec2 size = counts(8.0).xz + counts(8.0).yw * 256.0;
    texel = 1.0 / size;
    origin = floor(uv.xy * size - uv.zw * local.zw + 0.5);
    vec4 burn = counts(6.0);
    bool crisp = burn.w > 0.5;
    vec2 p = local.xy;
    if (crisp) p = floor(p) + 0.5;
    vec4 color = source(p) * vec4(tint.rgb, 1.0);
    color = washed(colorized(color, setting(4.0).rgb, setting(4.0).a * levels.z), flash.rgb, flash.a);
    if (levels.x > 0.001) {
        vec4 how = counts(1.0);
        float width = texels(how.xy) * levels.x;
        color = outlined(color, p, setting(0.0), crisp ? ceil(width - 0.01) : width, how.z, how.w);
    }
    if (levels.y > 0.001) {
        vec4 how = counts(3.0);
        vec2 more = counts(7.0).zw;
        color = glowing(color, p, setting(2.0), texels(how.xy), more.x, how.zw / 16.0 * levels.y, more.y);
    }
    if (levels.w > 0.0005) {
        vec4 how = vec4(max(texels(counts(7.0).xy), 0.5), burn.xy / vec2(510.0, 1020.0), burn.z);
        color = dissolved(color, p, setting(5.0), how, levels.w);
    }
    return vec4(color.rgb / max(color.a, 0.0001), color.a * tint.a);
}

void main() {
    vec4 color = tint * texture2D(Texture, uv.xy);
    gl_FragColor = vec4(mix(color.rgb, flash.rgb, flash.a), color.a);
    if (row > 0.0) gl_FragColor = styled();
}
