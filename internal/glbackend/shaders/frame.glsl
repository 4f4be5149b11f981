// The view that is being drawn. The layout is that of frameBlock in frame.go.
layout(std140) uniform Frame {
	mat4 viewProjection;
	vec4 eye, right, up, back; // back.w is 1 in an orthographic view
	vec4 pixelToClip;
};
