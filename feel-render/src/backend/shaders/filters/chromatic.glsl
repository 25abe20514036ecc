// A: the shift.
vec4 apply(vec2 p) {
    vec4 red = source(p + vec2(A.x, 0.0));
    vec4 green = source(p);
    vec4 blue = source(p - vec2(A.x, 0.0));
    return vec4(red.r, green.g, blue.b, (red.a + green.a + blue.a) / 3.0);
}
