// Glows in each shape's own colour, so that all the lanterns share a draw call.
void fragment() {
	EMISSION = 5 * ALBEDO;
}
