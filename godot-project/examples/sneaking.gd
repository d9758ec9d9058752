extends CharacterBody3D
## Goes on the player.

@export var meter: ProgressBar


func set_crouching(crouching: bool) -> void:
	AIServer.set_visibility(self, 0.5 if crouching else 1.0)


func make_footstep() -> void:
	AIServer.make_noise(global_position, 6.0, self)


func show_suspicion_of(guard: EnemyFSM) -> void:
	meter.ratio = guard.get_suspicion()
