extends Node
## A bad connection between two local ports, on the game's clock. It counts what goes through.

var delay = 0.0
var loss = 0.0
var bytes_from_host = 0
var packets = 0

var _near = PacketPeerUDP.new()
var _far = PacketPeerUDP.new()
## Each is the tick at which it is due, the socket that sends it on, and its bytes.
var _on_the_way = []
var _random = RandomNumberGenerator.new()


func _init(host_port):
	_random.seed = 1
	_near.bind(0, "127.0.0.1", 1 << 20)
	_far.bind(0, "127.0.0.1", 1 << 20)
	_far.set_dest_address("127.0.0.1", host_port)


func port():
	return _near.get_local_port()


func _physics_process(delta):
	var tick = Engine.get_physics_frames()
	for pair in [[_near, _far], [_far, _near]]:
		while pair[0].get_available_packet_count() > 0:
			var packet = pair[0].get_packet()
			packets += 1
			if pair[0] == _near:
				_near.set_dest_address("127.0.0.1", _near.get_packet_port())
			else:
				bytes_from_host += packet.size()
			if _random.randf() >= loss:
				_on_the_way.append([tick + roundi(delay / delta), pair[1], packet])
	while _on_the_way and _on_the_way[0][0] <= tick:
		var due = _on_the_way.pop_front()
		due[1].put_packet(due[2])
