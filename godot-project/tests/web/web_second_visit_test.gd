extends "res://tests/web/web_case.gd"


func test_a_save_outlives_the_browser():
	for title in GAMES:
		await open(title)
		equal(marked(title).size(), 0, "the hurt enemies of a new game")
		equal(AIServer.load_from_file(scene, SAVE % title), OK, "the result of loading")
		await wait(0.1)
		equal(marked(title).size(), 1, "the hurt enemies of the saved one")
		await picture(title + "_loaded")
