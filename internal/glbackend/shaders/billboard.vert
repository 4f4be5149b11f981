#include "frame.glsl"

// Four vertices share each billboard's two texels. Instances of so few vertices would leave most of a
// GPU's lanes idle.
uniform samplerBuffer billboards;

flat out vec4 vColor;
out vec2 vCorner;
flat out vec3 vPlace;

void main() {
	int texel = 2 * (gl_VertexID >> 2);
	vec4 place = texelFetch(billboards, texel);
	vColor = texelFetch(billboards, texel + 1);
	vPlace = place.xyz;
	vCorner = vec2(gl_VertexID & 1, (gl_VertexID >> 1) & 1) * 2 - 1;
	gl_Position = viewProjection * vec4(place.xyz + 0.5 * place.w * (vCorner.x * right.xyz + vCorner.y * up.xyz), 1);
}
