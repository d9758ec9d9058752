// The members of an EnemyHorde2D. An instance's custom data is its cell of the atlas, as a
// remainder and a count of 256, and how much it flashes.
shader_type canvas_item;

uniform int columns;
// As shares of the atlas: from one cell to the next, and the empty border round each.
uniform vec2 stride;
uniform vec2 border;

varying flat float flash;

void vertex() {
	int cell = int(INSTANCE_CUSTOM.x + 0.5) + int(INSTANCE_CUSTOM.y + 0.5) * 256;
	UV = vec2(float(cell % columns), float(cell / columns)) * stride + border + UV * (stride - border * 2.0);
	flash = INSTANCE_CUSTOM.z;
}

void fragment() {
	COLOR.rgb = mix(COLOR.rgb, vec3(1.0), flash * 0.8);
}
