#define FLAT
#include "billboard_corner.glsl"

uniform vec4 toClip;
uniform vec4 placement; // of the 2D world: its origin, and what becomes of (1, 0)

void main() {
	vec4 place = billboardPlace();
	vec2 at = place.xy + corner(place.w, vec3(1, 0, 0), vec3(0, -1, 0), vec3(0, 0, -1)).xy;
	at = placement.xy + at.x * placement.zw + at.y * vec2(-placement.w, placement.z);
	gl_Position = vec4(at * toClip.xy + toClip.zw, 0, 1);
}
