// A: the side of a block.
vec4 apply(vec2 p) {
    float side = max(floor(A.x / Pixel + 0.5), 1.0) * Pixel;
    vec2 middle = floor(Size * 0.5 / Pixel) * Pixel;
    return source(middle + (floor((p - middle) / side) + 0.5) * side);
}
