layout(location = 6) in vec4 row0;
layout(location = 7) in vec4 row1;
layout(location = 8) in vec4 row2;
layout(location = 9) in vec4 tint;
layout(location = 10) in uint skin;
layout(location = 11) in float repeat;

uniform float handedness; // -1 for mirrored instances

// Instance is the copy of a mesh that is being drawn.
struct Instance {
	vec4 row0, row1, row2; // mesh to world
	vec4 tint;
	uint skin;
	float repeat;     // scales texture coordinates; a negative value first turns u into 1-u
	float handedness; // -1 if the matrix mirrors
};

Instance thisInstance() {
	return Instance(row0, row1, row2, tint, skin, repeat, handedness);
}
