// A: the height of a bar.
vec4 apply(vec2 p) {
    float inside = A.x * Level * Size.y - min(p.y, Size.y - p.y);
    return washed(source(p), Color.rgb, clamp(inside / Pixel + 0.5, 0.0, 1.0) * Color.a);
}
