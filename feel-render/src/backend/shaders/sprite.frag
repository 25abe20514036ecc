#version 100
precision mediump float;

uniform sampler2D Texture;

varying highp vec2 uv;
varying lowp vec4 tint;
varying lowp vec4 flash;

void main() {
    vec4 color = tint * texture2D(Texture, uv);
    gl_FragColor = vec4(color.rgb * (1.0 - flash.a) + flash.rgb, color.a);
}
