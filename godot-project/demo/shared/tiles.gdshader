// Shades each cell of the world a little differently, so that plain boxes need no textures.
shader_type spatial;

uniform vec3 color : source_color;
uniform vec3 other_color : source_color;
uniform vec3 cell_size = vec3(2.0);

varying vec3 place;

void vertex() {
	place = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz;
}

void fragment() {
	// The offset keeps a face that lies on a cell's border from flickering between two cells.
	vec3 cell = floor(place / cell_size + 0.013);
	float shade = fract(sin(dot(cell, vec3(12.99, 78.23, 37.72))) * 437.585);
	ALBEDO = mix(color, other_color, shade);
	ROUGHNESS = 1.0;
	SPECULAR = 0.0;
}
