uniform sampler2D Texture;
uniform sampler2D Styles;

varying vec4 uv;
varying vec4 tint;
varying vec4 flash;
varying vec4 levels;
varying vec4 frame;
varying float row;

// In texels. All beyond the sprite's own rectangle is clear, whatever its neighbours in an atlas are.
vec4 source(vec2 p) {
    vec4 texel = texture2D(Texture, clamp(p, frame.xy + 0.5, frame.zw - 0.5) * uv.zw);
    vec2 inside = step(frame.xy, p) * step(p, frame.zw);
    return vec4(texel.rgb, 1.0) * texel.a * inside.x * inside.y;
}

// See `StyleRow`.
vec4 setting(float column) {
    return texture2D(Styles, vec2((column + 0.5) / 8.0, row));
}

vec4 counts(float column) {
    return floor(setting(column) * 255.0 + 0.5);
}

float texels(vec2 sixteenths) {
    return sixteenths.x * 16.0 + sixteenths.y / 16.0;
}

vec4 styled() {
    vec4 burn = counts(6.0);
    bool crisp = burn.w > 0.5;
    vec2 p = uv.xy / uv.zw;
    if (crisp) p = floor(p) + 0.5;
    vec4 color = source(p) * vec4(tint.rgb, 1.0);
    color = washed(colorized(color, setting(4.0).rgb, levels.z), flash.rgb, flash.a);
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
        color = dissolved(color, p - frame.xy, setting(5.0), how, levels.w);
    }
    return vec4(color.rgb / max(color.a, 0.0001), color.a * tint.a);
}

void main() {
    vec4 color = tint * texture2D(Texture, uv.xy);
    gl_FragColor = vec4(mix(color.rgb, flash.rgb, flash.a), color.a);
    if (row > 0.0) gl_FragColor = styled();
}
