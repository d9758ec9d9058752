@tool
extends Node
## Writes the class reference, from the F1 help, into the folder that is named after "--".
## It runs as an autoload of the editor.

const Help := preload("res://tools/help.gd")
const TAGS := {
	"[codeblock lang=gdscript]": "```gdscript\n",
	"[/codeblock]": "\n```",
	"[code]": "`",
	"[/code]": "`",
	"[br]": "\n",
	"[lb]": "[",
	"[rb]": "]",
}


func _ready() -> void:
	await get_tree().process_frame
	while EditorInterface.get_resource_filesystem().is_scanning():
		await get_tree().process_frame
	var pages := Help.read()
	var index := "# Class reference\n\nThis is the editor's help (F1).\n\n"
	index += "| class | purpose |\n|---|---|\n"
	for title in Help.classes():
		var purpose := _markdown(pages[title].description).get_slice("\n", 0)
		index += "| [%s](%s.md) | %s |\n" % [title, title, purpose]
		_write(title, _page(title, pages[title]))
	_write("README", index)
	get_tree().quit()


func _page(title: String, help: Dictionary) -> String:
	var parent := ClassDB.get_parent_class(title)
	var page := "# %s\n\nInherits `%s`.\n\n%s\n" % [title, parent, _markdown(help.description)]
	var kind := ""
	for member in Help.members_of(title):
		if member.kind != kind:
			kind = member.kind
			page += "\n## %s\n\n| | |\n|---|---|\n" % kind
		var text := _markdown(help.get(member.name, "")).replace("\n", " ")
		page += "| `%s` | %s |\n" % [member.declaration, text]
	return page


func _markdown(bbcode: String) -> String:
	for tag: String in TAGS:
		bbcode = bbcode.replace(tag, TAGS[tag])
	return bbcode


func _write(title: String, text: String) -> void:
	var path := OS.get_cmdline_user_args()[0].path_join(title + ".md")
	FileAccess.open(path, FileAccess.WRITE).store_string(text)
