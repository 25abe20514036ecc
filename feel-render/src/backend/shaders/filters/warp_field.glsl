// One warp's push, in units of its radius, split into its positive and negative parts so that
// several can be added up in bytes. A: the kind, and the strongest push.
vec4 apply(vec2 p) {
    float radius = length(p);
    vec2 outward = p / max(radius, 0.001);
    float window = 1.0 - smoothstep(0.35, 1.0, radius);
    vec2 push;
    if (A.x < 0.5) {
        vec2 air = vec2(p.x * 3.0, p.y * 6.0 + Seconds * 7.0);
        push = (vec2(smoothNoise(air), smoothNoise(air + 31.0)) - 0.5) * vec2(1.4, 0.8) * window;
    } else if (A.x < 1.5) {
        float across = clamp((radius - 0.75) / 0.25, -1.0, 1.0);
        push = outward * sin(across * TAU * 0.5) * (1.0 - across * across);
    } else {
        vec2 ripple = outward * sin(radius * 16.0 - Seconds * 12.0) * 0.35;
        push = (vec2(-outward.y, outward.x) + ripple) * window * smoothstep(0.0, 0.3, radius);
    }
    push = normalize(Inputs[2].xy) * push.x + normalize(Inputs[2].zw) * push.y;
    return max(vec4(push, -push) * A.y, 0.0);
}
