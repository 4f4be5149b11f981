#include "sprite_region.glsl"

uniform vec4 origin, area, tile, sheet, tint;
uniform sampler2D cells;

in vec2 vCell;
flat in vec2 vFilter;

out vec4 pixel;

void main() {
	vec2 cell = clamp(floor(vCell + 0.002 / tile.zw), area.xy - origin.zw, area.zw - origin.zw - 1.0);
	vec4 bytes = round(texelFetch(cells, ivec2(cell), 0) * 255.0);
	float number = dot(bytes.xyz, vec3(1, 256, 65536));
	int flips = int(bytes.w);

	vec2 within = vCell - cell;
	within = mix(within, 1.0 - within, bvec2((flips & 128) != 0, (flips & 64) != 0));
	within = (flips & 32) != 0 ? within.yx : within;
	float row = floor((number - 0.5) / sheet.y);
	vec4 region = vec4(tile.xy + vec2(number - 1.0 - row * sheet.y, row) * (tile.zw + sheet.x), tile.zw);
	pixel = sampled(region.xy + within * tile.zw, limits(region, vFilter.y), vFilter.x, sheet.w > 0.5);
	pixel *= number > 0.0 && number <= sheet.z ? tint : vec4(0);
}
