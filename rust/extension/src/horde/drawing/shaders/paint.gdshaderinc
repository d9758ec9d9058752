varying vec4 horde_look;

vec3 horde_linear(vec3 colour) {
	return mix(pow((colour + 0.055) / 1.055, vec3(2.4)), colour / 12.92, lessThan(colour, vec3(0.04045)));
}

#define HORDE_TAKE_LOOK \
	horde_look = vec4(OUTPUT_IS_SRGB ? COLOR.rgb : horde_linear(COLOR.rgb), COLOR.a); \
	COLOR = vec4(1.0);

// An alpha above 0 is a flash, and one below 0 is how far it has faded.
#define HORDE_TINT { \
	float horde_flash = max(horde_look.a, 0.0); \
	ALBEDO = mix(ALBEDO * horde_look.rgb, vec3(1.0), horde_flash * 0.7); \
	EMISSION += vec3(horde_flash * 0.5); \
}

#if defined(HORDE_CAPTURE)
// For the pictures of an impostor, which are taken in the dark: the albedo; the normal and the roughness; the
// emission; how metallic and how dull it is. A lit material shows its emission, and an unlit one its albedo.
uniform int horde_channel;
#define HORDE_PAINT { \
	vec3 horde_albedo = ALBEDO * horde_look.rgb; \
	vec3 horde_data = horde_channel == 1 ? vec3(NORMAL.xy * 0.5 + 0.5, ROUGHNESS) : vec3(METALLIC, max(1.0 - SPECULAR * 2.0, HORDE_UNLIT), 0.0); \
	vec3 horde_colour = horde_channel == 0 ? horde_albedo * (1.0 - HORDE_UNLIT) : mix(EMISSION, horde_albedo, HORDE_UNLIT); \
	ALBEDO = horde_channel % 2 == 0 ? horde_colour : (OUTPUT_IS_SRGB ? horde_data : horde_linear(horde_data)); \
	EMISSION = ALBEDO; \
}
#elif defined(HORDE_FADES)
#define HORDE_PAINT HORDE_TINT if (fract(52.98 * fract(dot(FRAGCOORD.xy, vec2(0.0671, 0.00584)))) < -horde_look.a) { discard; }
#else
#define HORDE_PAINT HORDE_TINT
#endif

