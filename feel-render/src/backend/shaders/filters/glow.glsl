// A: distance, samples, outer and inner strength. B: knockout.
vec4 apply(vec2 p) {
    return glowing(source(p), p, Color, A.x, A.y, A.zw * Level, B.x);
}
