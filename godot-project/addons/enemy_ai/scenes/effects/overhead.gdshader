// The bars, digits and marks of an AIOverhead. An instance's basis holds its width, its height, and
// in the third column its offset on the screen and max_distance. Its custom data is its kind (-1
// for a bar, or else a place in the glyphs), how full it is, and a bar's trail.
shader_type spatial;
render_mode unshaded, cull_disabled, depth_draw_never, skip_vertex_transform, fog_disabled;

const float GLYPH_COUNT = 12.0;
// Signs grow once the view is more than twice this many metres high.
const float LIFE_SIZE_VIEW = 6.0;
// In metres. A sign is drawn in front of the body that it is over.
const float DEPTH_BIAS = 1.0;

uniform sampler2D glyphs : source_color, filter_linear_mipmap, repeat_disable;

varying flat vec4 data;

void vertex() {
	vec2 size = vec2(MODEL_MATRIX[0].x, MODEL_MATRIX[1].y);
	vec3 head = (VIEW_MATRIX * MODEL_MATRIX[3]).xyz;
	float half_view = abs((PROJECTION_MATRIX * vec4(head, 1.0)).w / PROJECTION_MATRIX[1][1]);
	float growth = clamp(sqrt(half_view / LIFE_SIZE_VIEW), 0.35, 2.5);
	float max_distance = MODEL_MATRIX[2].z;
	COLOR.a *= 1.0 - smoothstep(max_distance * 0.85, max_distance, length(head));
	VERTEX = head + vec3(VERTEX.xy * size + MODEL_MATRIX[2].xy, 0.0) * growth * step(0.001, COLOR.a);
	vec3 to_camera = PROJECTION_MATRIX[3][3] == 0.0 ? normalize(-VERTEX) : vec3(0.0, 0.0, 1.0);
	VERTEX += to_camera * min(DEPTH_BIAS, length(head) * 0.25);
	data = vec4(INSTANCE_CUSTOM.xyz, size.x / size.y);
	if (!OUTPUT_IS_SRGB) {
		COLOR.rgb = pow(COLOR.rgb, vec3(2.2));
	}
}

void fragment() {
	// From the middle, in heights of the sign.
	vec2 at = (UV - 0.5) * vec2(data.w, 1.0);
	float to_edge = 0.5 - length(vec2(max(abs(at.x) - data.w * 0.5 + 0.5, 0.0), at.y));
	float pixel = fwidth(at.y);
	vec4 glyph = texture(glyphs, vec2((data.x + UV.x) / GLYPH_COUNT, UV.y));
	if (data.x < 0.0) {
		float along = at.x / (data.w - 0.3) + 0.5;
		vec3 inside = along <= data.y ? COLOR.rgb * (1.15 - UV.y * 0.4) : vec3(along <= data.z ? 1.0 : 0.03);
		ALBEDO = mix(vec3(0.01), inside, smoothstep(-0.5, 0.5, (to_edge - 0.15) / pixel));
		ALPHA = COLOR.a * smoothstep(-0.5, 0.5, to_edge / pixel);
	} else {
		bool is_filled = (0.9 - UV.y) / 0.8 <= data.y || data.y >= 1.0;
		ALBEDO = glyph.rgb * (is_filled ? COLOR.rgb : vec3(0.8));
		ALPHA = COLOR.a * glyph.a;
	}
}
