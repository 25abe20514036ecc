// A filter of the game's own: the picture's negative spreads out from the centre.
vec4 apply(vec2 p) {
    vec4 color = source(p);
    float inside = 1.0 - smoothstep(-2.0, 2.0, distance(p, Center) - Level * 120.0);
    return vec4(mix(color.rgb, color.a - color.rgb, inside * min(Level * 20.0, 1.0)), color.a);
}
