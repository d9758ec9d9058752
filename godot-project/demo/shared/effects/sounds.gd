extends Node
## Synthesises a few sounds, and plays them by name.

const SAMPLE_RATE := 22050
## Each is its length in seconds, its share of noise, and the pitches that it slides through.
const RECIPES: Dictionary[StringName, Array] = {
	&"shot": [0.12, 0.1, [900.0, 300.0]],
	&"swing": [0.15, 0.8, [200.0, 500.0]],
	&"hit": [0.1, 0.5, [220.0, 90.0]],
	&"death": [0.35, 0.25, [330.0, 160.0, 60.0]],
	&"thud": [0.3, 0.45, [120.0, 40.0]],
	&"alert": [0.25, 0.0, [500.0, 1000.0, 1000.0]],
	&"horn": [0.9, 0.02, [147.0, 147.0, 147.0, 220.0, 220.0, 220.0, 220.0]],
	&"chime": [0.5, 0.0, [523.0, 523.0, 659.0, 659.0, 784.0, 784.0, 1047.0, 1047.0]],
}

var _players: Dictionary[StringName, AudioStreamPlayer] = {}


func _ready() -> void:
	for sound in RECIPES:
		var player := AudioStreamPlayer.new()
		player.stream = _synthesise.callv(RECIPES[sound])
		player.volume_db = -14.0
		player.max_polyphony = 3
		add_child(player)
		_players[sound] = player


func play(sound: StringName) -> void:
	var player := _players[sound]
	player.pitch_scale = randf_range(0.95, 1.05)
	# With no audio device, a sound that is cut off by quitting is reported as a leak.
	if AudioServer.get_driver_name() != "Dummy":
		player.play()


func _synthesise(seconds: float, noise: float, pitches: Array) -> AudioStreamWAV:
	var count := int(seconds * SAMPLE_RATE)
	var samples := PackedByteArray()
	samples.resize(count * 2)
	var phase := 0.0
	for index in count:
		var progress := float(index) / count
		var step := progress * (pitches.size() - 1)
		phase += lerpf(pitches[int(step)], pitches[int(step) + 1], fmod(step, 1.0)) / SAMPLE_RATE
		var triangle := pingpong(phase * 4.0, 2.0) - 1.0
		var loudness := minf(progress * 30.0, 1.0) * (1.0 - progress)
		var sample := lerpf(triangle, randf_range(-1.0, 1.0), noise) * loudness
		samples.encode_s16(index * 2, int(sample * 32767.0))
	var stream := AudioStreamWAV.new()
	stream.format = AudioStreamWAV.FORMAT_16_BITS
	stream.mix_rate = SAMPLE_RATE
	stream.data = samples
	return stream
