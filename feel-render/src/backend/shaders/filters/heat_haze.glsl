// A: amplitude, scale, speed, radius.
vec4 apply(vec2 p) {
    vec2 air = vec2(p.x * 0.6, p.y + Seconds * A.z) / A.y;
    vec2 drift = vec2(smoothNoise(air * 1.7), smoothNoise(air + vec2(31.0, Seconds))) * 2.0 - 1.0;
    float near = A.w < 0.0 ? 1.0 : 1.0 - smoothstep(A.w * 0.4, A.w + 0.001, distance(p, Center));
    return source(p + drift * vec2(1.0, 0.6) * A.x * near);
}
