#include "frame.glsl"

layout(location = 0) in vec3 position;

uniform mat3x4 waterMatrix; // its columns are the rows of the mesh's matrix

out vec3 vPosition;
flat out vec3 vUp;

void main() {
	vPosition = vec4(position, 1) * waterMatrix;
	vUp = vec4(0, 0, 1, 0) * waterMatrix;
	gl_Position = viewProjection * vec4(vPosition, 1);
}
