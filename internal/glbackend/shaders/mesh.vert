#include "frame.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 3) in vec4 color;
layout(location = 4) in uvec4 joints;
layout(location = 5) in vec4 weights;

#include "instance.glsl"

uniform vec4 baseColor;
uniform samplerBuffer skins;
uniform int skinBase; // the index of the first matrix in skins

#ifdef VERTEX_COLOR
out vec4 vColor;
#else
flat out vec4 vColor;
#endif
#ifdef NORMALS
out vec3 vNormal;
#endif
out vec3 vToEye;
out vec2 vUV;

vec3 turnPoint(vec4 a, vec4 b, vec4 c, vec3 p) {
	return vec3(dot(a.xyz, p) + a.w, dot(b.xyz, p) + b.w, dot(c.xyz, p) + c.w);
}

// The cofactor matrix is the inverse transpose times the determinant. It keeps normals square to their
// surfaces under any scale, with no division.
vec3 turnNormal(vec3 a, vec3 b, vec3 c, vec3 n) {
	return vec3(dot(cross(b, c), n), dot(cross(c, a), n), dot(cross(a, b), n));
}

void main() {
	Instance it = thisInstance();
	vec3 p = position, n = normal;
#ifdef SKINNED
	vec4 a = vec4(0), b = vec4(0), c = vec4(0);
	for (int i = 0; i < 4; i++) {
		int texel = 3 * (int(it.skin + joints[i]) - skinBase);
		a += weights[i] * texelFetch(skins, texel);
		b += weights[i] * texelFetch(skins, texel + 1);
		c += weights[i] * texelFetch(skins, texel + 2);
	}
	p = turnPoint(a, b, c, p);
	n = turnNormal(a.xyz, b.xyz, c.xyz, n);
#endif
	p = turnPoint(it.row0, it.row1, it.row2, p);
	gl_Position = viewProjection * vec4(p, 1);

	vColor = baseColor * it.tint;
#ifdef VERTEX_COLOR
	vColor *= color;
#endif
#ifdef NORMALS
	vNormal = it.handedness * turnNormal(it.row0.xyz, it.row1.xyz, it.row2.xyz, n);
#endif
	vToEye = eye.xyz - p;
	vUV = vec2(it.repeat < 0 ? 1 - uv.x : uv.x, uv.y) * abs(it.repeat);
}
