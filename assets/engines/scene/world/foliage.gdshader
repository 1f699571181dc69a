// Cut-out leaves, which sway, let light through, and keep their fullness in the distance.
shader_type spatial;
render_mode cull_disabled;

uniform sampler2D picture : source_color, filter_linear_mipmap;
uniform float cutoff = 0.5;
uniform float wind;
uniform bool is_two_sided;

void vertex() {
	float phase = TIME * 1.3 + dot(MODEL_MATRIX[3].xz, vec2(0.11, 0.07));
	VERTEX.y += sin(phase + VERTEX.x + VERTEX.z) * length(VERTEX.xz) * 0.03 * wind;
}

void fragment() {
	vec4 texel = texture(picture, UV);
	vec2 step = fwidth(UV) * vec2(textureSize(picture, 0));
	ALBEDO = texel.rgb * COLOR.rgb;
	ALPHA = float(FRONT_FACING || is_two_sided) * texel.a * (1.0 + 0.25 * max(log2(max(step.x, step.y)), 0.0));
	ALPHA_SCISSOR_THRESHOLD = cutoff;
	// A crown is lit as one rounded whole, whichever side of a leaf shows.
	NORMAL = FRONT_FACING ? NORMAL : -NORMAL;
	BACKLIGHT = vec3(0.3);
	ROUGHNESS = 1.0;
	SPECULAR = 0.0;
}
