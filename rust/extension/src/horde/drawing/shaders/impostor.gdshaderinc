// Each picture is black where it is empty, so dividing by the alpha keeps that out of its smaller copies.
uniform sampler2D horde_albedo : filter_linear_mipmap, repeat_disable;
uniform sampler2D horde_surface : filter_linear_mipmap, repeat_disable;
uniform sampler2D horde_emission : hint_default_black, filter_linear_mipmap, repeat_disable;
uniform sampler2D horde_finish : hint_default_black, filter_linear_mipmap, repeat_disable;
uniform highp sampler2D horde_frames : filter_nearest, repeat_disable;
uniform vec2 horde_tiles;

varying flat vec3 card_right;
varying flat vec3 card_up;

// A shadow's card stands this many radii behind the body, so that it does not fall on the card that is seen.
const float SHADOW_SETBACK = 0.45;

void vertex() {
	int row = int((INSTANCE_CUSTOM.w > 0.5 ? INSTANCE_CUSTOM.z : INSTANCE_CUSTOM.x) + 0.5);
	vec4 ball = texelFetch(horde_frames, ivec2(0, row), 0);
	mat3 to_view = mat3(MODELVIEW_MATRIX);
	vec3 centre = (MODELVIEW_MATRIX * vec4(ball.xyz, 1.0)).xyz;
	bool is_orthogonal = PROJECTION_MATRIX[3][3] > 0.5;
	vec3 to_eye = is_orthogonal ? vec3(0.0, 0.0, 1.0) : normalize(-centre);
	vec3 seen_from = to_eye * to_view + vec3(0.0, 0.0, 1e-5);
	float yaw = round(atan(seen_from.x, seen_from.z) / TAU * YAWS);
	yaw += yaw < 0.0 ? YAWS : 0.0;
	float pitch = clamp(round(asin(clamp(seen_from.y, -1.0, 1.0)) / PITCH_STEP), 0.0, PITCHES - 1.0);
	UV = (vec2(pitch * YAWS + yaw, texelFetch(horde_frames, ivec2(1, row), 0).x) + UV) / horde_tiles;

	vec3 right = to_view * vec3(cos(yaw / YAWS * TAU), 0.0, -sin(yaw / YAWS * TAU));
	// An empty seat has no size.
	float radius = ball.w * length(right);
	right = normalize(right - to_eye * dot(right, to_eye) + vec3(1e-5, 0.0, 0.0));
	vec3 up = cross(to_eye, right);
	card_right = right;
	card_up = up;
	// The card of one who lies would reach into the ground, so it comes nearer without growing.
	vec3 sky = VIEW_MATRIX[1].xyz;
	float depth = radius * abs(dot(up, sky)) * 0.8 - dot(to_view * ball.xyz, sky);
	float nearer = IN_SHADOW_PASS ? -SHADOW_SETBACK * radius : clamp(depth / max(dot(to_eye, sky), 0.3), 0.0, radius);
	float shrinking = is_orthogonal ? 1.0 : 1.0 - nearer / length(centre);
	VERTEX = centre + to_eye * nearer + (right * VERTEX.x + up * VERTEX.y) * radius * shrinking;
	NORMAL = to_eye;
	HORDE_TAKE_LOOK
}

void fragment() {
	vec4 albedo = texture(horde_albedo, UV);
	if (albedo.a < 0.45) {
		discard;
	}
	vec3 surface = texture(horde_surface, UV).rgb / albedo.a;
	vec3 emission = texture(horde_emission, UV).rgb / albedo.a;
	vec2 finish = texture(horde_finish, UV).rg / albedo.a;
	vec2 lean = surface.xy * 2.0 - 1.0;
	float ahead = sqrt(max(1.0 - dot(lean, lean), 0.0));
	NORMAL = normalize(card_right * lean.x + card_up * lean.y + cross(card_right, card_up) * ahead);
	ALBEDO = OUTPUT_IS_SRGB ? albedo.rgb / albedo.a : horde_linear(albedo.rgb / albedo.a);
	EMISSION = OUTPUT_IS_SRGB ? emission : horde_linear(emission);
	ROUGHNESS = surface.z;
	METALLIC = finish.x;
	SPECULAR = 0.5 - finish.y * 0.5;
	HORDE_PAINT
}
