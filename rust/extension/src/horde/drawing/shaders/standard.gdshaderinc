// Each uniform has the name of the material's property that it is copied from.
uniform vec4 albedo_color : source_color;
uniform sampler2D albedo_texture : source_color, hint_default_white, SAMPLING;
uniform float metallic;
uniform float metallic_specular;
uniform sampler2D metallic_texture : hint_default_white, SAMPLING;
uniform int metallic_texture_channel;
uniform float roughness;
uniform sampler2D roughness_texture : hint_default_white, SAMPLING;
uniform int roughness_texture_channel;
uniform vec3 uv1_scale;
uniform vec3 uv1_offset;
uniform float grow_amount;
uniform float alpha_scissor_threshold;
uniform float alpha_hash_scale;

#ifdef NORMAL_MAPPED
uniform sampler2D normal_texture : hint_roughness_normal, SAMPLING;
uniform float normal_scale;
#endif
#ifdef EMITS
uniform vec4 emission : source_color;
uniform sampler2D emission_texture : source_color, hint_default_black, SAMPLING;
uniform float emission_energy_multiplier;
uniform int emission_operator;
uniform bool emission_on_uv2;
#endif
#ifdef OCCLUDED
uniform sampler2D ao_texture : hint_default_white, SAMPLING;
uniform int ao_texture_channel;
uniform float ao_light_affect;
uniform bool ao_on_uv2;
#endif
#ifdef RIMMED
uniform float rim;
uniform float rim_tint;
uniform sampler2D rim_texture : hint_default_white, SAMPLING;
#endif
#ifdef COATED
uniform float clearcoat;
uniform float clearcoat_roughness;
uniform sampler2D clearcoat_texture : hint_default_white, SAMPLING;
#endif
#ifdef BACKLIT
uniform vec4 backlight : source_color;
uniform sampler2D backlight_texture : hint_default_black, SAMPLING;
#endif
#ifdef SCATTERS
uniform float subsurf_scatter_strength;
uniform sampler2D subsurf_scatter_texture : hint_default_white, SAMPLING;
#endif

// The fifth channel is grey, for which red will do.
float channel(vec4 colour, int index) {
	return dot(colour, vec4(equal(ivec4(index % 4), ivec4(0, 1, 2, 3))));
}

void vertex() {
	UV = UV * uv1_scale.xy + uv1_offset.xy;
#ifdef GROWS
	VERTEX += NORMAL * grow_amount;
#endif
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
	vec3 glow = texture(emission_texture, emission_on_uv2 ? UV2 : UV).rgb;
	EMISSION = (emission_operator == 0 ? emission.rgb + glow : emission.rgb * glow) * emission_energy_multiplier;
#endif
#ifdef OCCLUDED
	AO = channel(texture(ao_texture, ao_on_uv2 ? UV2 : UV), ao_texture_channel);
	AO_LIGHT_AFFECT = ao_light_affect;
#endif
#ifdef RIMMED
	RIM = rim * texture(rim_texture, UV).r;
	RIM_TINT = rim_tint * texture(rim_texture, UV).g;
#endif
#ifdef COATED
	CLEARCOAT = clearcoat * texture(clearcoat_texture, UV).r;
	CLEARCOAT_ROUGHNESS = clearcoat_roughness * texture(clearcoat_texture, UV).g;
#endif
#ifdef BACKLIT
	BACKLIGHT = backlight.rgb + texture(backlight_texture, UV).rgb;
#endif
#ifdef SCATTERS
	SSS_STRENGTH = subsurf_scatter_strength * texture(subsurf_scatter_texture, UV).r;
#endif
#ifdef TRANSPARENT
	ALPHA = albedo.a;
#endif
#ifdef CUT_OUT
	ALPHA_SCISSOR_THRESHOLD = alpha_scissor_threshold;
#endif
#ifdef HASHED
	ALPHA_HASH_SCALE = alpha_hash_scale;
#endif
}
