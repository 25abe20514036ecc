// A: the side of a block.
vec4 apply(vec2 p) {
    float side = max(floor(A.x / Pixel + 0.5), 1.0) * Pixel;
    vec2 middle = floor(Size * 0.5 / Pixel) * Pixel;
    vec2 corner = middle + floor((p - middle) / side) * side;
    // One sample would make thin lines flicker as the blocks grow. No two of these share a row or column.
    vec4 sum = vec4(0.0);
    for (int index = 0; index < 8; index++) {
        sum += source(corner + fract((float(index) * vec2(1.0, 3.0) + 0.5) / 8.0) * side);
    }
    return sum / 8.0;
}
