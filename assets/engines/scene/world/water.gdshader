// Water over a bed that can be seen. UV is in metres, with a river's v running downstream, and UV2 is the current.
shader_type spatial;
render_mode cull_disabled, depth_draw_always, shadows_disabled;

uniform sampler2D behind : hint_screen_texture, filter_linear;
uniform sampler2D depths : hint_depth_texture, filter_nearest;
uniform sampler2D ripples : hint_normal, filter_linear_mipmap_anisotropic, repeat_enable;
uniform vec3 deep : source_color;
// The red, green and blue lost for each metre, as exponents.
uniform vec3 absorption;

void fragment() {
	// Two copies of the ripples drift with the current in turn, so that neither is drawn out far.
	float speed = length(UV2);
	float turn = fract(TIME * 0.5);
	vec2 drift = vec2(0.1, 0.1 + 2.0 * speed);
	vec2 first = texture(ripples, (UV - drift * turn) / 6.0).xy;
	vec2 second = texture(ripples, (UV - drift * fract(turn + 0.5)) / 6.0 + 0.37).xy;
	vec2 swell = texture(ripples, (UV + TIME * 0.4) / 71.0).xy;
	vec2 slope = (mix(first, second, abs(2.0 * turn - 1.0)) + swell - 1.0) * (0.25 + 0.15 * speed);
	NORMAL = normalize(NORMAL + mat3(VIEW_MATRIX) * vec3(slope.x, 0.0, slope.y));

	float stored = texture(depths, SCREEN_UV).r;
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	stored = stored * 2.0 - 1.0;
#endif
	vec4 bed = INV_PROJECTION_MATRIX * vec4(SCREEN_UV * 2.0 - 1.0, stored, 1.0);
	float through = max(length(bed.xyz / bed.w) - length(VERTEX), 0.0);
	vec3 clear = exp(-absorption * through);
	float foam = smoothstep(2.0, 5.0, speed + 6.0 * slope.x);
	float mirror = pow(1.0 - max(dot(NORMAL, VIEW), 0.0), 5.0);
	ALBEDO = mix(deep * (1.0 - clear), vec3(0.75), foam);
	EMISSION = texture(behind, SCREEN_UV + slope * 0.02 * min(through, 1.0)).rgb * clear * (1.0 - foam) * (1.0 - mirror);
	ALPHA = smoothstep(0.0, 0.1, through);
	ROUGHNESS = mix(0.08, 0.7, foam);
	SPECULAR = 0.3;
}
