uniform vec4 albedo_color : source_color;
uniform sampler2D albedo_texture : source_color, hint_default_white, FILTER;
uniform float metallic;
uniform float metallic_specular;
uniform sampler2D metallic_texture : hint_default_white, FILTER;
uniform int metallic_texture_channel;
uniform float roughness;
uniform sampler2D roughness_texture : hint_default_white, FILTER;
uniform int roughness_texture_channel;
uniform sampler2D normal_texture : hint_normal, FILTER;
uniform float normal_scale;
uniform vec4 emission : source_color;
uniform sampler2D emission_texture : source_color, hint_default_black, FILTER;
uniform float emission_energy_multiplier;
uniform int emission_operator;
uniform vec3 uv1_scale;
uniform vec3 uv1_offset;
uniform float alpha_scissor_threshold;

// The fifth channel is grey, for which red will do.
float channel(vec4 colour, int index) {
	return dot(colour, vec4(equal(ivec4(index % 4), ivec4(0, 1, 2, 3))));
}

void vertex() {
	UV = UV * uv1_scale.xy + uv1_offset.xy;
}

void fragment() {
	vec4 albedo = albedo_color * texture(albedo_texture, UV);
	ALBEDO = albedo.rgb;
	METALLIC = metallic * channel(texture(metallic_texture, UV), metallic_texture_channel);
	ROUGHNESS = roughness * channel(texture(roughness_texture, UV), roughness_texture_channel);
	SPECULAR = metallic_specular;
#ifdef NORMAL_MAPPED
	NORMAL_MAP = texture(normal_texture, UV).rgb;
	NORMAL_MAP_DEPTH = normal_scale;
#endif
#ifdef EMITS
	vec3 glow = texture(emission_texture, UV).rgb;
	EMISSION = (emission_operator == 0 ? emission.rgb + glow : emission.rgb * glow) * emission_energy_multiplier;
#endif
#ifdef TRANSPARENT
	ALPHA = albedo.a;
#endif
#ifdef CUT_OUT
	ALPHA_SCISSOR_THRESHOLD = alpha_scissor_threshold;
#endif
}
