extends "res://tests/support/case.gd"
## Games rely on every line of the snapshot, and scenes on every default in it.

const Help = preload("res://tools/help.gd")
const SNAPSHOT = "res://tests/fixtures/api.txt"


func test_the_public_api_and_its_defaults_match_the_snapshot():
	var lines = []
	for title in Help.classes():
		lines.append("%s extends %s" % [title, ClassDB.get_parent_class(title)])
		for member in Help.members_of(title):
			lines.append("%s.%s" % [title, member.declaration])
	var promised = Array(FileAccess.get_file_as_string(SNAPSHOT).split("\n", false))
	equal(promised.filter(func(line): return line not in lines), [], "what is broken")
	equal(lines.filter(func(line): return line not in promised), [], "what api.txt lacks")
