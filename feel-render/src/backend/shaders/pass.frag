// A pass works in authored pixels, +y down from its host's top left, and ends by calling `apply`.

uniform sampler2D Source;
uniform sampler2D Extra;
uniform vec4 Inputs[11];

#define Size Inputs[5].xy
#define Center Inputs[5].zw
#define Level Inputs[6].x
#define Seconds Inputs[6].y
#define Pixel Inputs[6].z
#define Opaque Inputs[6].w
#define Color Inputs[7]
#define A Inputs[8]
#define B Inputs[9]
#define C Inputs[10]

vec2 physical(vec2 p) {
    return clamp(Inputs[2].xy * p.x + Inputs[2].zw * p.y + Inputs[1].zw, Inputs[3].xy, Inputs[3].zw);
}

vec4 source(vec2 p) {
    vec4 color = texture2D(Source, physical(p) * Inputs[4].xy);
    return vec4(color.rgb, max(color.a, Opaque));
}

// What an earlier pass has prepared.
vec4 extra(vec2 p) {
    return texture2D(Extra, physical(p) * Inputs[4].zw);
}

// Where tap `index` of `taps` lies, from -1 to 1, and its Gaussian weight.
vec2 bellTap(int index, float taps) {
    float along = (float(index) + mix(0.5, grain(), 0.6)) / taps * 2.0 - 1.0;
    return vec2(along, exp(-3.5 * along * along));
}

vec4 apply(vec2 p);

void main() {
    gl_FragColor = apply(Inputs[0].xy * gl_FragCoord.x + Inputs[0].zw * gl_FragCoord.y + Inputs[1].xy);
}
