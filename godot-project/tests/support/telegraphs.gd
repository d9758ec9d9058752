extends RefCounted
## Finds the nodes that show a coming attack on the ground.


static func under(root):
	var found = []
	for child in root.get_children(true):
		if not child.is_queued_for_deletion():
			found += [child] if child.scene_file_path.ends_with("telegraph.tscn") else under(child)
	return found
