// Animates the imps on the graphics card, since thousands of AnimationPlayers would be slow.
shader_type spatial;

uniform vec3 color : source_color;

void vertex() {
	float beat = TIME * 9.0 + float(INSTANCE_ID) * 2.4;
	VERTEX.x += sin(beat) * VERTEX.y * 0.1;
	VERTEX.y += abs(cos(beat)) * 0.15;
}

void fragment() {
	ALBEDO = color;
}
