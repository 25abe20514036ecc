// A: radius, strength, darkness, swirl. B: whether it expands.
vec4 apply(vec2 p) {
    float away = distance(p, Center) / A.x;
    float grown = pow(clamp(Level, 0.0001, 1.0), 1.35);
    float front = 1.0 - B.x * smoothstep(grown, grown + 0.18, away);
    float pull = front * (1.0 - smoothstep(0.0, 1.0, away));
    vec2 offset = turned(p - Center, A.w * Level * pull) * (1.0 + A.y * Level * pull * (1.5 - 0.5 * away));
    float core = front * (1.0 - smoothstep(0.0, 0.32, away));
    return washed(source(Center + offset), vec3(0.0), A.z * Level * (0.3 * pull + 0.7 * core));
}
