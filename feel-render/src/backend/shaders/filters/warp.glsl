// Moves each pixel by the summed pushes. A: the longest push.
vec4 apply(vec2 p) {
    vec4 push = extra(p);
    return source(p + (push.xy - push.zw) * A.x);
}
