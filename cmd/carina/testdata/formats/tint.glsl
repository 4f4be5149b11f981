// Teinté.
#include "green.glsl"
uniform float strength;
vec4 effect(vec2 uv) { return vec4(strength, GREEN, 0, 1); }
