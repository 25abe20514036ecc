// Shared by the sprite shader and the passes. Colours are premultiplied, and lengths in the units
// that `source` takes.

const float TAU = 6.2831853;

vec4 source(vec2 p);

float hash(vec2 cell) {
    vec3 mixed = fract(vec3(cell.x * 0.1373 + cell.y * 0.0719, cell.y * 0.1171, cell.x * 0.0931) + 0.317);
    mixed += dot(mixed, mixed.yzx + 29.71);
    return fract((mixed.x + mixed.y) * mixed.z);
}

float smoothNoise(vec2 p) {
    vec2 cell = floor(p);
    vec2 share = smoothstep(0.0, 1.0, p - cell);
    float top = mix(hash(cell), hash(cell + vec2(1.0, 0.0)), share.x);
    return mix(top, mix(hash(cell + vec2(0.0, 1.0)), hash(cell + 1.0), share.x), share.y);
}

// From 0 to 1, and evenly spread over any few pixels, to hide banding.
float grain() {
    return fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403)));
}

vec2 turned(vec2 v, float angle) {
    return cos(angle) * v + sin(angle) * vec2(-v.y, v.x);
}

// Mixes toward a straight colour, and keeps the alpha.
vec4 washed(vec4 color, vec3 toward, float share) {
    return vec4(mix(color.rgb, toward * color.a, clamp(share, 0.0, 1.0)), color.a);
}

vec4 colorized(vec4 color, vec3 toward, float share) {
    float luma = dot(color.rgb, vec3(0.299, 0.587, 0.114));
    return vec4(mix(color.rgb, toward * luma, clamp(share, 0.0, 1.0)), color.a);
}

vec4 outlined(vec4 color, vec2 p, vec4 ink, float width, float samples, float knockout) {
    float near = 0.0;
    vec2 way = vec2(width, 0.0);
    vec2 turn = turned(vec2(1.0, 0.0), TAU / samples);
    for (int index = 0; index < 48; index++) {
        if (float(index) >= samples) break;
        // The inner ring finds details that are thinner than the border.
        near = max(near, max(source(p + way).a, source(p + way * 0.5).a));
        way = turn.x * way + turn.y * vec2(-way.y, way.x);
    }
    float own = source(p).a;
    return color * (1.0 - knockout) + vec4(ink.rgb, 1.0) * ink.a * max(near - own, 0.0);
}

vec4 glowing(vec4 color, vec2 p, vec4 ink, float reach, float samples, vec2 strengths, float knockout) {
    float sum = 0.0;
    float total = 0.0;
    vec2 way = vec2(reach, 0.0);
    for (int index = 0; index < 128; index++) {
        if (float(index) >= samples) break;
        // A sunflower spiral covers the disc evenly.
        float along = sqrt((float(index) + 0.5) / samples);
        sum += source(p + way * along).a * (1.0 - along);
        total += 1.0 - along;
        way = -0.7373688 * way + 0.6754903 * vec2(-way.y, way.x);
    }
    float around = sum / total;
    float own = source(p).a;
    vec2 shares = clamp(vec2(around, 1.0 - around) * strengths * ink.a, 0.0, 1.0);
    vec4 halo = vec4(ink.rgb, 1.0);
    vec4 body = mix(washed(color, ink.rgb, shares.y * own), halo * shares.y * own, knockout);
    return body + halo * shares.x * (1.0 - color.a);
}

// `how` is the cell size, the edge's width, the softness and the seed.
vec4 dissolved(vec4 color, vec2 p, vec4 ink, vec4 how, float level) {
    vec2 cells = p / how.x + how.w * vec2(17.0, 43.0);
    float field = 0.72 * smoothNoise(cells) + 0.28 * smoothNoise(cells * 2.07 + 11.0);
    float cut = mix(-how.z, 1.0 + how.z, level);
    float kept = smoothstep(cut - how.z, cut + how.z, field);
    float edge = 1.0 - smoothstep(how.y * 0.5, how.y, abs(field - cut));
    return washed(color, ink.rgb, edge * ink.a * min(level * 20.0, 1.0)) * kept;
}
