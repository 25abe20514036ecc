// A: width, samples, knockout.
vec4 apply(vec2 p) {
    return outlined(source(p), p, Color, max(A.x, min(Level, 1.0) * Pixel), A.y, A.z);
}
