// written turns linear light into what the bound target stores. An exact colour is to be shown as it is,
// whatever the tone mapping.
vec4 written(vec4 color, bool exact) {
	return color;
}
