// A: the smear's reach as a vector, taps, and whether the edge repeats.
vec4 apply(vec2 p) {
    bool repeats = A.w > 0.5;
    vec4 sum = vec4(0.0);
    float total = 0.0;
    for (int index = 0; index < 64; index++) {
        if (float(index) >= A.z) break;
        vec2 tap = bellTap(index, A.z);
        vec2 at = p + A.xy * tap.x;
        sum += source(repeats ? clamp(at, vec2(Pixel * 0.5), Size - Pixel * 0.5) : at) * tap.y;
        total += tap.y;
    }
    return repeats && p != clamp(p, vec2(0.0), Size) ? source(p) : sum / total;
}
