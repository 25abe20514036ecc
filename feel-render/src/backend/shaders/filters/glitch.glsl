// A: slices, offset, least height, pattern. B: red's and green's shifts. C: blue's, angle, fill mode.
float slideAt(float height) {
    float total = 0.0;
    for (int index = 0; index < 64; index++) {
        if (float(index) >= A.x) break;
        total += 0.2 + hash(vec2(float(index), A.w));
    }
    float band = 0.0;
    for (int index = 0; index < 64; index++) {
        band = float(index);
        height -= A.z + (1.0 - A.z * A.x) * (0.2 + hash(vec2(band, A.w))) / total;
        if (height < 0.0 || band + 1.0 >= A.x) break;
    }
    return hash(vec2(band + 71.0, A.w)) * 2.0 - 1.0;
}

vec4 apply(vec2 p) {
    vec2 along = turned(vec2(1.0, 0.0), C.z);
    vec2 down = vec2(-along.y, along.x);
    vec2 at = p - along * A.y * slideAt(0.5 + dot(p - Size * 0.5, down) / dot(Size, abs(down)));
    vec2 held = clamp(at, vec2(Pixel * 0.5), Size - Pixel * 0.5);
    // A band may leave a sprite's rectangle, so only the inside has gaps to fill.
    if (distance(at, held) > Pixel && p == clamp(p, vec2(0.0), Size)) {
        if (C.w < 0.5) at = Opaque > 0.5 ? p : at;
        else if (C.w < 1.5) return vec4(0.0);
        else if (C.w < 2.5) at = mod(at, Size);
        else if (C.w < 3.5) at = held;
        else at = Size - abs(mod(at, Size * 2.0) - Size);
    }
    vec4 red = source(at - B.xy);
    vec4 green = source(at - B.zw);
    vec4 blue = source(at - C.xy);
    return vec4(red.r, green.g, blue.b, (red.a + green.a + blue.a) / 3.0);
}
