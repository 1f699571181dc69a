// One node of the ground. Its maps give the colour and the lie of the land, and the material's textures the grain.
shader_type spatial;

uniform sampler2D height_map : filter_nearest, repeat_disable;
uniform sampler2D color_map : source_color, filter_linear_mipmap_anisotropic, repeat_disable;
uniform sampler2D normal_map : filter_linear_mipmap_anisotropic, repeat_disable;
uniform sampler2D material_map : filter_nearest, repeat_disable;
uniform sampler2DArray tilings : filter_linear_mipmap_anisotropic, repeat_enable;
// See `_load_textures` in ground.gd.
uniform sampler2D table : filter_nearest, repeat_disable;
uniform float node_cells;
// In metres: between samples, to the node's far corner, and down the skirt.
uniform float cell;
uniform vec2 extent;
uniform float skirt;

const vec3 CROWNS = vec3(0.028, 0.046, 0.022);

varying vec3 place;
varying vec2 sample_at;

void vertex() {
	vec2 last = vec2(textureSize(height_map, 0) - 1);
	sample_at = min(round(VERTEX.xz * node_cells), last);
	vec2 along = min(sample_at * cell, extent);
	VERTEX = vec3(along.x, texelFetch(height_map, ivec2(sample_at), 0).r + VERTEX.y * skirt, along.y);
	NORMAL = normalize(texelFetch(normal_map, ivec2(sample_at), 0).xyz - 0.5);
	place = VERTEX + NODE_POSITION_WORLD;
}

vec3 tiled(float layer, vec2 at, vec4 steps, float metres) {
	return textureGrad(tilings, vec3(at / metres, layer), steps.xy / metres, steps.zw / metres).rgb;
}

// Multiplies a colour by one tiling, and adds its slope.
void lay(vec4 tiling, vec3 mean, vec2 at, vec4 steps, inout vec3 color, inout vec2 slope) {
	color *= mix(vec3(1.0), pow(tiled(tiling.x, at, steps, tiling.z), vec3(2.2)) / mean, min(tiling.w, 1.0));
	if (tiling.y >= 0.0) {
		slope += (tiled(tiling.y, at, steps, tiling.z).xy * 2.0 - 1.0) * tiling.w;
	}
}

void fragment() {
	vec2 uv = (sample_at + 0.5) / vec2(textureSize(color_map, 0));
	vec4 ground = texture(color_map, uv);
	vec3 normal = normalize(texture(normal_map, uv).xyz - 0.5);

	// Steep ground takes its textures from the side, and a ragged edge hides each change.
	vec2 ragged = textureLod(tilings, vec3((place.xz + place.y) / (9.0 * cell), 0.0), 3.0).rg - 0.73;
	ragged.y = textureLod(tilings, vec3((place.zx - place.y) / (7.0 * cell), 0.0), 3.0).r - 0.73;
	vec3 facing = abs(normal) + vec3(ragged.x, 0.1, ragged.y);
	bool is_level = facing.y > max(facing.x, facing.z);
	vec3 across = is_level || facing.z > facing.x ? vec3(1.0, 0.0, 0.0) : vec3(0.0, 0.0, 1.0);
	vec3 down = is_level ? vec3(0.0, 0.0, 1.0) : vec3(0.0, -1.0, 0.0);
	vec2 at = vec2(dot(place, across), dot(place, down));
	vec3 right = dFdx(place);
	vec3 below = dFdy(place);
	vec4 steps = vec4(dot(right, across), dot(right, down), dot(below, across), dot(below, down));

	ivec2 nearest = clamp(ivec2(sample_at + 0.5 + 8.0 * ragged), ivec2(0), textureSize(material_map, 0) - 1);
	int id = int(texelFetch(material_map, nearest, 0).r * 255.0 + 0.5);
	vec4 fine = texelFetch(table, ivec2(id, 0), 0);
	vec4 means = texelFetch(table, ivec2(id, 2), 0);
	float rough_layer = texelFetch(table, ivec2(id, 3), 0).r;
	vec3 color = ground.rgb;
	vec2 slope = vec2(0.0);
	lay(fine, means.rgb, at, steps, color, slope);
	lay(texelFetch(table, ivec2(id, 1), 0), vec3(0.5), at, steps, color, slope);

	// Under trees it is shaded, and where they are too far off to be drawn it stands for them.
	float afar = smoothstep(500.0, 2200.0, length(VERTEX));
	ALBEDO = mix(color * (1.0 - 0.35 * ground.a), CROWNS, afar * min(1.25 * ground.a, 1.0));
	NORMAL = mat3(VIEW_MATRIX) * mat3(MODEL_MATRIX) * normalize(normal + 0.8 * (across * slope.x - down * slope.y));
	ROUGHNESS = rough_layer >= 0.0 ? tiled(rough_layer, at, steps, fine.z).g : means.a;
	SPECULAR = 0.15;
}
