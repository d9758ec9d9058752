extends Node
## Gives every swing, shot, hit and death in the scene its effect, by the addon's signals.

const Effects := preload("res://demo/shared/effects/effects.gd")

@export var effects: Effects


func _ready() -> void:
	get_tree().node_added.connect(_watch)
	for node in owner.find_children("*", "", true, false):
		_watch(node)


func _watch(node: Node) -> void:
	# A pooled enemy comes back with its connections.
	if node is AIHealth and not node.damaged.is_connected(_on_damaged):
		node.damaged.connect(_on_damaged.bind(node))
		node.died.connect(effects.play.bind(&"death"))
	elif node is EnemyFSM and not node.attack_started.is_connected(_on_attack_started):
		node.attack_started.connect(_on_attack_started)
		if node.profile.attack_type == EnemyProfile.ATTACK_INSTANT:
			node.shot_fired.connect(effects.trace_shot)


func _on_attack_started(_target: Node3D) -> void:
	effects.play(&"swing")


func _on_damaged(_amount: float, _source: Node, health: AIHealth) -> void:
	var body: Node3D = health.get_parent()
	effects.play(&"hit")
	effects.flash(body.get_node(^"Model"))
	effects.scatter_sparks(body.global_position + Vector3.UP)
