uniform highp sampler2D horde_poses : filter_nearest, repeat_disable;

// Its columns are the rows of a transform, so a point is multiplied from the left.
mat4 horde_skin(vec4 slots, vec4 weights, float row) {
	mat4 sum = mat4(0.0);
	for (int i = 0; i < 4; i++) {
		if (weights.x > 0.0) {
			ivec2 at = ivec2(int(slots.x + 0.5) * 3, int(row + 0.5));
			sum[0] += texelFetch(horde_poses, at, 0) * weights.x;
			sum[1] += texelFetch(horde_poses, at + ivec2(1, 0), 0) * weights.x;
			sum[2] += texelFetch(horde_poses, at + ivec2(2, 0), 0) * weights.x;
		}
		// The engine's shader optimiser complains of a vector that is indexed by a variable.
		slots = slots.yzwx;
		weights = weights.yzwx;
	}
	return sum;
}

// `clip` is a row, the share of the next row, a row of the last clip, and the share of that.
mat4 horde_pose(vec4 slots, vec4 weights, vec4 clip) {
	mat4 pose = horde_skin(slots, weights, clip.x) * (1.0 - clip.y);
	pose += horde_skin(slots, weights, clip.x + 1.0) * clip.y;
	if (clip.w > 0.0) {
		pose = pose * (1.0 - clip.w) + horde_skin(slots, weights, clip.z) * clip.w;
	}
	return pose;
}

#ifdef HORDE_IN_WORLD
#define HORDE_PLACE horde_matrix[3] = vec4(0.0, 0.0, 0.0, 1.0); horde_matrix = transpose(MODEL_MATRIX * transpose(horde_matrix) * inverse(MODEL_MATRIX));
#else
#define HORDE_PLACE
#endif

#define HORDE_POSE { \
	mat4 horde_matrix = horde_pose(CUSTOM0, CUSTOM1, INSTANCE_CUSTOM); \
	HORDE_PLACE \
	VERTEX = (vec4(VERTEX, 1.0) * horde_matrix).xyz; \
	NORMAL = normalize((vec4(NORMAL, 0.0) * horde_matrix).xyz); \
	TANGENT = normalize((vec4(TANGENT, 0.0) * horde_matrix).xyz); \
	BINORMAL = normalize((vec4(BINORMAL, 0.0) * horde_matrix).xyz); \
	HORDE_TAKE_LOOK \
}
