layout(location = 6) in int instanceRow;

uniform samplerBuffer instanceData;   // the three rows of each matrix
uniform usamplerBuffer instanceLooks; // two texels each, laid out as drawlist.Look
uniform float handedness;             // -1 for mirrored instances
uniform bool symmetricMesh;           // as drawlist.Table.Symmetric

// Instance is the copy of a mesh that is being drawn.
struct Instance {
	vec4 row0, row1, row2; // mesh to world
	vec4 tint;
	uint skin, morph;
	float repeat;     // scales texture coordinates; a negative value first turns u into 1-u
	float handedness; // -1 if the matrix mirrors
};

Instance thisInstance() {
	vec4 a = texelFetch(instanceData, 3 * instanceRow);
	vec4 b = texelFetch(instanceData, 3 * instanceRow + 1);
	vec4 c = texelFetch(instanceData, 3 * instanceRow + 2);
	vec4 size = uintBitsToFloat(texelFetch(instanceLooks, 2 * instanceRow));
	uvec4 rest = texelFetch(instanceLooks, 2 * instanceRow + 1);
	float flip = symmetricMesh && dot(cross(a.xyz, b.xyz), c.xyz) < 0 ? -1.0 : 1.0;
	vec4 scale = vec4(flip * size.x, size.yz, 1);
	vec4 tint = vec4(unpackUnorm2x16(rest.x), unpackUnorm2x16(rest.y));
	return Instance(a * scale, b * scale, c * scale, tint, rest.z, rest.w, flip * size.w, handedness);
}
