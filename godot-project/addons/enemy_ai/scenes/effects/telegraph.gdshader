// The ground that an attack will hit. The length of UV goes from 0 at its centre to 1 at its
// farthest point. UV2.x is 1 on the outline.
shader_type spatial;
render_mode unshaded, cull_disabled, depth_draw_never, skip_vertex_transform, fog_disabled;

uniform vec4 color : source_color = vec4(1.0, 0.16, 0.08, 1.0);
uniform float progress : hint_range(0.0, 1.0) = 0.0;
/** It shows through bumps of up to this many metres. */
uniform float depth_bias = 0.25;

void vertex() {
	VERTEX = (MODELVIEW_MATRIX * vec4(VERTEX, 1.0)).xyz;
	// Along the line of sight, so that it stays where it is on the screen.
	vec3 to_camera = PROJECTION_MATRIX[3][3] == 0.0 ? normalize(-VERTEX) : vec3(0.0, 0.0, 1.0);
	VERTEX += to_camera * min(depth_bias, length(VERTEX) * 0.5);
}

void fragment() {
	float behind_front = progress - length(UV);
	float filled = smoothstep(-0.004, 0.004, behind_front);
	float front = filled * (1.0 - smoothstep(0.0, 0.12, behind_front));
	ALBEDO = mix(color.rgb, vec3(1.0, 0.75, 0.45), front * 0.4);
	ALPHA = color.a * max(0.22 + filled * 0.3 + front * 0.25, UV2.x * 0.9);
}
