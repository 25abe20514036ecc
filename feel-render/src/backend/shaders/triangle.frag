#version 100
precision highp float;

uniform sampler2D Texture;

varying vec2 uv;
varying vec4 tint;
varying vec4 edge;
varying vec4 how;
varying vec4 sizes;

// How much of a pixel is covered when it is this far inside an edge.
float cover(float inside, float softness) {
    float share = clamp(0.5 + inside / max(softness, 1.0 / how.z), 0.0, 1.0);
    return softness > 0.0 ? smoothstep(0.0, 1.0, share) : mix(share, step(0.5, share), how.w);
}

void main() {
    vec4 texel = texture2D(Texture, uv);
    vec4 color = vec4(tint.rgb, 1.0) * tint.a;
    if (how.x > 2.5) {
        float inside = (texel.a - 0.5) * sizes.x + sizes.z;
        // Tiny text must not show the box around each glyph.
        float inked = step(0.004, texel.a);
        color *= cover(inside, 0.0) * inked;
        color += vec4(edge.rgb, 1.0) * edge.a * cover(inside + sizes.y, 0.0) * inked * (1.0 - color.a);
    } else if (how.x > 1.5) {
        float inside = sizes.y - length(vec2(max(abs(uv.x) - sizes.x, 0.0), uv.y));
        float hole = sizes.z < 0.0 ? 0.0 : cover(inside - sizes.z, sizes.w);
        color *= cover(inside + max(sizes.z, 0.0), sizes.w) - hole;
    } else if (how.x > 0.5) {
        color *= vec4(texel.rgb, 1.0) * texel.a;
    }
    if (how.y > 1.5) {
        color *= step(0.5, color.a) / max(color.a, 0.5);
    } else if (how.y > 0.5) {
        color.a = 0.0;
    }
    gl_FragColor = color;
}
