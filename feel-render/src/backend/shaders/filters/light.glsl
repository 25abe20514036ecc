// What one light adds, in units of its radius. A: whether `extra` holds its shadows.
vec4 apply(vec2 p) {
    float away = dot(p, p);
    float window = max(1.0 - away, 0.0);
    float light = Level * window * window / (1.0 + 5.0 * away);
    if (A.x > 0.5) {
        // Shadows soften away from the light.
        vec2 blur = vec2(-p.y, p.x) * 0.016;
        light *= 1.0 - 0.2 * (extra(p - blur).r + extra(p - blur * 0.5).r + extra(p).r + extra(p + blur * 0.5).r + extra(p + blur).r);
    }
    // Half-grey surfaces keep the light's own hue, and a little lights the air, so that it shows on black.
    vec3 surface = colorized(source(p), vec3(1.0), 0.5).rgb;
    vec3 added = 1.0 - exp(-(surface * 1.6 + 0.07) * Color.rgb * Color.a * light);
    return vec4(added + (grain() - 0.5) / 255.0, 0.0);
}
