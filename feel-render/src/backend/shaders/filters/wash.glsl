vec4 apply(vec2 p) {
    return washed(source(p), Color.rgb, Level * Color.a);
}
