out vec2 postUV;

// One triangle covers the viewport.
void main() {
	postUV = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2;
	gl_Position = vec4(postUV * 2 - 1, 0, 1);
}
