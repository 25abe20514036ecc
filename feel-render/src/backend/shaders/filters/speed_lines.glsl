// A: alpha, count, clearing, pattern.
vec4 apply(vec2 p) {
    vec2 away = (p - Center) / (Size * 0.5);
    // Half of the lanes hold a line, each a wedge of its own width, place and length.
    float lanes = floor(A.y * 2.0);
    float around = (atan(away.y, away.x + 0.00001) / TAU + 0.5) * lanes;
    vec2 lane = vec2(floor(around), A.w);
    float tip = A.z + 0.45 * hash(lane + 200.0) + 0.5 * (1.0 - min(Level, 1.0));
    float girth = (0.08 + 0.3 * hash(lane + 400.0)) * clamp((length(away) - tip) / 0.6, 0.0, 1.0);
    float pixelsInLane = distance(p, Center) / Pixel * TAU / lanes;
    float off = abs(fract(around) - 0.4 - 0.2 * hash(lane + 600.0));
    float cover = clamp((girth - off) * pixelsInLane + 0.5, 0.0, min(girth * 2.0 * pixelsInLane, 1.0));
    return washed(source(p), Color.rgb, cover * step(0.5, hash(lane)) * A.x * Color.a * min(Level * 1.5, 1.0));
}
