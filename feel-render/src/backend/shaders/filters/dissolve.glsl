vec4 apply(vec2 p) {
    return dissolved(source(p), p, Color, A, clamp(Level, 0.0, 1.0));
}
