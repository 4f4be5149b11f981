#include "frame.glsl"
#include "material.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 3) in vec4 color;
layout(location = 4) in uvec4 joints;
layout(location = 5) in vec4 weights;
layout(location = 12) in vec4 tangent;
layout(location = 13) in vec2 uv2;

#include "instance.glsl"

uniform samplerBuffer skins;
uniform int skinBase; // the index of the first matrix in skins

#include "morph.glsl"

// What a user's vertex function sees. Places and directions are in the mesh's space, after skinning.
vec3 VERTEX, NORMAL;
vec2 UV, UV2;
vec4 COLOR;
mat4 MODEL_MATRIX;

#include "user"

vec3 turnPoint(vec4 a, vec4 b, vec4 c, vec3 p) {
	return vec3(dot(a.xyz, p) + a.w, dot(b.xyz, p) + b.w, dot(c.xyz, p) + c.w);
}

vec3 turnTangent(vec3 a, vec3 b, vec3 c, vec3 t) {
	return vec3(dot(a, t), dot(b, t), dot(c, t));
}

// The cofactor matrix is the inverse transpose times the determinant. It keeps normals square to their
// surfaces under any scale, with no division.
vec3 turnNormal(vec3 a, vec3 b, vec3 c, vec3 n) {
	return vec3(dot(cross(b, c), n), dot(cross(c, a), n), dot(cross(a, b), n));
}

void main() {
	Instance it = thisInstance();
	vec3 p = position, n = normal, t = tangent.xyz;
#ifdef MORPHED
	applyMorphs(int(it.morph) - skinBase, p, n);
#endif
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
	t = turnTangent(a.xyz, b.xyz, c.xyz, t);
#endif
	UV = vec2(it.repeat < 0 ? 1 - uv.x : uv.x, uv.y) * abs(it.repeat) * UV_TRANSFORM.xy + UV_TRANSFORM.zw;
	UV2 = uv2;
	COLOR = BASE_COLOR * it.tint;
#ifdef VERTEX_COLOR
	COLOR *= color;
#endif
#ifdef USER_VERTEX
	VERTEX = p;
	NORMAL = n * inversesqrt(max(dot(n, n), 1e-30));
	MODEL_MATRIX = transpose(mat4(it.row0, it.row1, it.row2, vec4(0, 0, 0, 1)));
	user_vertex();
	p = VERTEX;
	n = NORMAL;
#endif
	p = turnPoint(it.row0, it.row1, it.row2, p);
	gl_Position = viewProjection * vec4(p, 1);

	vColor = COLOR;
	vToEye = eye.xyz - p;
	vUV = UV;
#ifdef SECOND_UV
	vUV2 = UV2;
#endif
#ifdef NORMALS
	vNormal = it.handedness * turnNormal(it.row0.xyz, it.row1.xyz, it.row2.xyz, n);
#endif
#ifdef TANGENTS
	// Where the texture is flipped, so is its frame.
	vec2 flip = vec2(it.repeat < 0 ? -1 : 1, 1) * mix(vec2(1), vec2(-1), lessThan(UV_TRANSFORM.xy, vec2(0)));
	vTangent = vec4(flip.x * turnTangent(it.row0.xyz, it.row1.xyz, it.row2.xyz, t), flip.x * flip.y * it.handedness * tangent.w);
#endif
#ifdef TRANSMISSIVE
	// A slab's volume grows by the determinant, and its area by the length of its turned normal.
	float volume = abs(dot(it.row0.xyz, cross(it.row1.xyz, it.row2.xyz)));
#ifdef NORMALS
	vThickness = BASE_THICKNESS * volume * length(n) / max(length(vNormal), 1e-20);
#else
	vThickness = BASE_THICKNESS * pow(max(volume, 1e-30), 1.0 / 3);
#endif
#endif
}
