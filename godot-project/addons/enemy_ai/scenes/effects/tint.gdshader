// Multiplies the colours of a body. It is an overlay, so it works with any material.
shader_type spatial;
render_mode unshaded, blend_mul, depth_draw_never, fog_disabled;

uniform vec3 tint = vec3(1.0);

void fragment() {
	ALBEDO = OUTPUT_IS_SRGB ? tint : pow(tint, vec3(2.2));
}
