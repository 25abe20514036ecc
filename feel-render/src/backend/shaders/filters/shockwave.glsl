// A: the ring's radius, half its width, its push and its extra brightness.
vec4 apply(vec2 p) {
    float radius = distance(p, Center);
    float across = clamp((radius - A.x) / A.y, -1.0, 1.0);
    float crest = 1.0 - across * across;
    // Near the centre a push would reach across it and tear the picture.
    float push = 1.25 * sin(across * TAU * 0.5) * crest * A.z * smoothstep(0.0, abs(A.z) * 2.0 + 0.001, radius);
    vec4 color = source(p + (p - Center) / max(radius, 0.001) * push);
    return vec4(color.rgb * (1.0 + A.w * crest), color.a);
}
