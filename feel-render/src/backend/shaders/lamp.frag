// What one light adds.

uniform sampler2D Scene;
uniform sampler2D Shadows;

varying vec4 place;
varying vec4 color;
varying vec4 texels;

vec4 source(vec2 p) {
    return vec4(texture2D(Scene, p * texels.xy).rgb, 1.0);
}

float shadow(float along) {
    return texture2D(Shadows, (gl_FragCoord.xy + place.zw * along) * texels.zw).r;
}

void main() {
    float away = dot(place.xy, place.xy);
    float window = max(1.0 - away, 0.0);
    float light = window * window / (1.0 + 5.0 * away);
    if (color.a > 0.5) {
        light *= 1.0 - 0.2 * (shadow(-1.0) + shadow(-0.5) + shadow(0.0) + shadow(0.5) + shadow(1.0));
    }
    // Half-grey surfaces keep the light's own hue, and a little lights the air, so that it shows on black.
    vec3 surface = colorized(source(gl_FragCoord.xy), vec3(1.0), 0.5).rgb;
    vec3 added = 1.0 - exp(-(surface * 1.6 + 0.07) * color.rgb * light);
    gl_FragColor = vec4(added + (grain() - 0.5) / 255.0, 0.0);
}
