// Smears the bright pixels sideways. A: reach, taps, threshold.
vec4 apply(vec2 p) {
    vec4 sum = vec4(0.0);
    for (int index = 0; index < 65; index++) {
        if (float(index) >= A.y) break;
        vec2 tap = bellTap(index, A.y);
        vec3 color = source(p + vec2(A.x * tap.x, 0.0)).rgb;
        float brightness = (max(color.r, max(color.g, color.b)) + dot(color, vec3(0.299, 0.587, 0.114))) * 0.5;
        sum += vec4(color * smoothstep(A.z - 0.02, A.z + 0.08, brightness), 1.0) * tap.y;
    }
    return sum / sum.a;
}
