#version 100
precision mediump float;

uniform sampler2D Texture;

varying highp vec2 uv;
varying lowp vec4 tint;
varying lowp vec2 blend;

void main() {
    vec4 color = tint * texture2D(Texture, uv);
    float alpha = mix(color.a, step(0.5, color.a), blend.y);
    gl_FragColor = vec4(color.rgb, 1.0 - blend.x) * alpha;
}
