vec4 apply(vec2 p) {
    return colorized(source(p), Color.rgb, Level * Color.a);
}
