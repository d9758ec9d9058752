@tool
extends RefCounted
## The addon's public classes and members, and their F1 help.

const INTERNAL: Array[String] = ["EnemyAIEditorPlugin", "EnemyAIModelFitter", "AINetworkHub"]


static func classes() -> Array[String]:
	var found: Array[String] = []
	for title in ClassDB.get_class_list():
		if ClassDB.class_get_api_type(title) == ClassDB.API_EXTENSION and title not in INTERNAL:
			found.append(title)
	found.sort()
	return found


## Each has a kind, a name and a declaration. The properties' accessors are left out, and so are
## private methods such as RPCs: those that begin with an underscore, and are no hooks for scripts.
static func members_of(title: String) -> Array[Dictionary]:
	var members: Array[Dictionary] = []
	var accessors: Array[StringName] = []
	for property in ClassDB.class_get_property_list(title, true):
		var name: String = property.name
		if property.type != TYPE_NIL:
			accessors.append(ClassDB.class_get_property_getter(title, name))
			accessors.append(ClassDB.class_get_property_setter(title, name))
			var value: Variant = ClassDB.class_get_property_default_value(title, name)
			var default := "" if value == null else " = " + _literal(value)
			members.append(_member("Properties", name, ": " + _type(property) + default))
	# The linker decides the order in which methods are registered.
	var methods := ClassDB.class_get_method_list(title, true)
	methods.sort_custom(
		func(a: Dictionary, b: Dictionary) -> bool: return str(a.name) < str(b.name)
	)
	for method in methods:
		var is_hook: bool = method.flags & METHOD_FLAG_VIRTUAL != 0
		if method.name not in accessors and (is_hook or not str(method.name).begins_with("_")):
			var result: Dictionary = method["return"]
			var is_void: bool = (
				result.type == TYPE_NIL and not result.usage & PROPERTY_USAGE_NIL_IS_VARIANT
			)
			var tail := _parameters(method) + " -> " + ("void" if is_void else _type(result))
			members.append(_member("Methods", method.name, tail))
	for signal_info in ClassDB.class_get_signal_list(title, true):
		members.append(_member("Signals", signal_info.name, _parameters(signal_info)))
	for constant in ClassDB.class_get_integer_constant_list(title, true):
		var value := ClassDB.class_get_integer_constant(title, constant)
		members.append(_member("Constants", constant, " = %d" % value))
	return members


## By class, then by member, beside the class's own "description". Only the editor has help.
static func read() -> Dictionary[String, Dictionary]:
	var pages: Dictionary[String, Dictionary] = {}
	for xml: String in ClassDB.class_call_static(&"EnemyAIEditorPlugin", &"get_help"):
		var parser := XMLParser.new()
		parser.open_buffer(xml.to_utf8_buffer())
		var page := {}
		var subject := "description"
		while parser.read() == OK:
			if parser.get_node_type() == XMLParser.NODE_TEXT:
				var text := parser.get_node_data().strip_edges()
				var before: String = page.get(subject, "")
				page[subject] = before + ("[br][br]" if before and text else "") + text
			elif parser.get_node_type() == XMLParser.NODE_ELEMENT:
				if parser.get_node_name() == "class":
					pages[parser.get_named_attribute_value("name")] = page
				elif parser.get_node_name() in ["member", "method", "signal", "constant"]:
					subject = parser.get_named_attribute_value("name")
	return pages


static func _member(kind: String, name: String, tail: String) -> Dictionary:
	return {kind = kind, name = name, declaration = name + tail}


static func _parameters(method: Dictionary) -> String:
	var parameters: Array = method.args
	var defaults: Array = method.default_args
	var texts := PackedStringArray()
	for index in parameters.size():
		var default := index - parameters.size() + defaults.size()
		var text := "%s: %s" % [parameters[index].name, _type(parameters[index])]
		texts.append(text + (" = " + _literal(defaults[default]) if default >= 0 else ""))
	return "(%s)" % ", ".join(texts)


static func _type(info: Dictionary) -> String:
	var hint: String = info.hint_string
	if info.type == TYPE_ARRAY and hint:
		return "Array[%s]" % hint.get_slice(":", hint.count(":"))
	if info.class_name:
		return info.class_name
	return "Variant" if info.type == TYPE_NIL else type_string(info.type)


static func _literal(value: Variant) -> String:
	if value is Array or value is Dictionary:
		return "[]" if value is Array else "{}"
	return var_to_str(value)
