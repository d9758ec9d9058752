@tool
extends "res://tests/editor/editor_case.gd"

const FOLDER = "user://export_check"
const MANIFEST = """[libraries]
macos.single = "mac"
linux.x86_64.single = "linux"
android.arm64.single = "android"
windows.x86_64.single = "absent"
web.nothreads.wasm32.single = "web"
"""


func problem(features):
	DirAccess.make_dir_absolute(FOLDER)
	for file in ["manifest", "mac", "linux", "android", "web"]:
		FileAccess.open(FOLDER.path_join(file), FileAccess.WRITE).store_string(MANIFEST)
	return plugin().export_check.find_problem(FOLDER + "/manifest", "It", features + ["single"])


func test_an_export_that_has_its_library_gets_no_message():
	for features in [
		["linux", "x86_64"], ["macos", "universal", "x86_64", "arm64"], ["web", "nothreads", "wasm32"]
	]:
		equal(problem(features), "", "the problem of %s" % [features])


func test_one_that_has_none_is_told_what_is_missing_and_what_there_is():
	var cases = {
		["ios", "arm64"]: "no library for It (arm64)",
		["android", "arm64", "arm32"]: "no library for It (arm32)",
		["windows", "x86_64"]: "has: macos, linux.x86_64, android.arm64, web.nothreads.wasm32.",
		["web", "threads", "wasm32"]: "Turn Thread Support off",
		["web", "nothreads", "web_noextensions", "wasm32"]: "Turn Extensions Support on",
	}
	for features in cases:
		check(cases[features] in problem(features), "%s: %s" % [features, problem(features)])
