#include "sprite_region.glsl"

uniform vec4 origin; // of the map in pixels, then of the chunk in cells
uniform vec4 sides;  // of a cell, in pixels
uniform vec4 area;   // the corners to draw between, in cells
uniform vec4 tile;   // the first one's region
uniform vec4 sheet;  // the spacing, the columns and the count of tiles, and 1 for nearest

out vec2 vCell;
flat out vec2 vFilter;

void main() {
	// Neighbouring chunks work out a shared corner from the same numbers, so they meet exactly.
	vec2 cell = vec2((gl_VertexID & 1) == 0 ? area.x : area.z, (gl_VertexID & 2) == 0 ? area.y : area.w);
	gl_Position = vec4((origin.xy + sides.xy * cell.x + sides.zw * cell.y) * toClip.xy + toClip.zw, 0, 1);
	vCell = cell - origin.zw;
	vec2 density = tile.zw / max(vec2(length(sides.xy), length(sides.zw)), 1e-6);
	// All tiles are as aligned as the first one and the spacing together.
	vFilter = filtering(vec4(tile.x, float(int(tile.y) | int(sheet.x)), tile.zw), max(density.x, density.y));
}
