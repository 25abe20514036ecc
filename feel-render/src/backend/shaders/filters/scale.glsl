// Copies, darkens or clears.
vec4 apply(vec2 p) {
    return source(p) * Color;
}
