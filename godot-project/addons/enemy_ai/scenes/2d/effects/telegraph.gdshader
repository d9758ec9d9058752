// The zone of a coming attack. The length of UV goes from 0 at its centre to 1 at its farthest
// point, and the red of a vertex is 1 on its outline.
shader_type canvas_item;
render_mode unshaded;

uniform vec4 color : source_color = vec4(1.0, 0.15, 0.1, 1.0);
uniform float progress : hint_range(0.0, 1.0) = 0.0;

void fragment() {
	float inside = length(UV) <= progress ? 0.5 : 0.2;
	COLOR = vec4(color.rgb, color.a * max(inside, COLOR.r * 0.9));
}
