extends SceneTree
## Builds the skinned characters of the ready-made scenes, the demo and the tutorial.

const Sculpture := preload("sculpture.gd")
const Clips := preload("clips.gd")
const People := preload("people.gd")
const Creatures := preload("creatures.gd")
const Oddities := preload("oddities.gd")
const ADDON := "res://addons/enemy_ai/scenes/models/"
const DEMO := "res://demo/showcase/models/"
const VILLAGE := "res://demo/shared/village/"


func _initialize() -> void:
	_person(ADDON, "Soldier", People.soldier(), "gun")
	_person(ADDON, "Grenadier", People.grenadier(), "gun")
	_person(ADDON, "Companion", People.companion(), "gun")
	_person(ADDON, "Boss", People.boss(), "club")
	_person(ADDON, "Duellist", People.duellist(), "club")
	_person(ADDON, "Charger", People.charger(), "club")
	_person(ADDON, "Ghoul", People.ghoul(), "claws")
	_person(DEMO, "Hero", People.hero(), "gun")
	for model: Node3D in [Creatures.drone(), Creatures.bat(), Creatures.fish()]:
		_save(ADDON, model)
	for model: Node3D in [Oddities.bomber(), Oddities.turret(), Oddities.slime()]:
		_save(ADDON, model)
	var villager := People.villager()
	_save(VILLAGE, villager.finish("Villager", Clips.of_person(villager.skeleton, "folk")))
	_save("res://tutorial/", Creatures.wolf())
	quit()


## All with one stance share one file of clips.
func _person(folder: String, title: String, sculpture: Sculpture, stance: String) -> void:
	var path := ADDON + stance + "_clips.tres"
	DirAccess.make_dir_recursive_absolute(ADDON)
	ResourceSaver.save(Clips.of_person(sculpture.skeleton, stance), path)
	# Without one, the editor rewrites the file when a user first saves a scene.
	ResourceSaver.set_uid(path, ResourceUID.create_id_for_path(path))
	_save(folder, sculpture.finish(title, load(path) as AnimationLibrary))


func _save(folder: String, model: Node3D) -> void:
	var scene := PackedScene.new()
	scene.pack(model)
	DirAccess.make_dir_recursive_absolute(folder)
	ResourceSaver.save(scene, folder + model.name.to_lower() + "_model.tscn")
	model.free()
