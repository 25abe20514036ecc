// A: strength, inner radius, outer radius, the most taps.
vec4 apply(vec2 p) {
    float radius = distance(p, Center);
    float share = smoothstep(A.y, A.y * 1.5 + 0.001, radius);
    if (A.z >= 0.0) share *= 1.0 - smoothstep(A.z * 0.7, A.z + 0.001, radius);
    vec2 streak = (Center - p) * A.x * share;
    float taps = clamp(ceil(length(streak) / Pixel * 0.7), 2.0, A.w);
    vec4 sum = vec4(0.0);
    float total = 0.0;
    for (int index = 0; index < 64; index++) {
        if (float(index) >= taps) break;
        float along = (float(index) + mix(0.5, grain(), 0.6)) / taps;
        sum += source(p + streak * along) * along * (1.0 - along);
        total += along * (1.0 - along);
    }
    return sum / total;
}
