// Smears the prepared light up and down, and adds it. A: reach, taps, threshold, scale. B: brightness.
vec4 apply(vec2 p) {
    vec4 sum = vec4(0.0);
    for (int index = 0; index < 65; index++) {
        if (float(index) >= A.y) break;
        vec2 tap = bellTap(index, A.y);
        sum += vec4(extra(p + vec2(0.0, A.x * tap.x)).rgb, 1.0) * tap.y;
    }
    vec4 color = source(p);
    return vec4(color.rgb * mix(1.0, B.x, Level) + sum.rgb / sum.a * A.w * Level, color.a);
}
