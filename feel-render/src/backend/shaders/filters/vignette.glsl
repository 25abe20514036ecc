// A: radius, alpha, blur.
vec4 apply(vec2 p) {
    float away = distance(p, Size * 0.5) / max(Size.x, Size.y);
    float shade = 1.0 - clamp((1.0 - A.x - away) / A.z, 0.0, 1.0);
    return washed(source(p), Color.rgb, shade * A.y * Level * Color.a);
}
