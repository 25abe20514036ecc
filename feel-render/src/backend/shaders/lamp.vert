#version 100
attribute vec2 corner;
// The centre, the radius, and whether `Shadows` holds its shadows.
attribute vec4 circle;
attribute vec4 shine;

// The camera's matrix; its translation and half the view in pixels; a texel of each texture.
uniform vec4 View[3];

// Radii from the centre, then the pixels over which a shadow is blurred there.
varying vec4 place;
varying vec4 color;
varying vec4 texels;

void main() {
    mat2 camera = mat2(View[0].xy, View[0].zw);
    vec2 p = corner * 2.0 - 1.0;
    gl_Position = vec4(camera * (circle.xy + p * circle.z) + View[1].xy, 0.0, 1.0);
    // Shadows soften away from the light.
    place = vec4(p, camera * vec2(-p.y, p.x) * View[1].zw * circle.z * 0.016);
    color = vec4(shine.rgb * shine.a, circle.w);
    texels = View[2];
}
