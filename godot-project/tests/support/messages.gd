@tool
extends Logger
## Collects errors and warnings, so that a test can expect some and fail on the rest.

var _texts = []
var _lock = Mutex.new()


func _log_error(_function, _file, _line, code, rationale, _notify, _type, _backtraces):
	var text = rationale if rationale else code
	if "Jolt Physics job system exceeded" not in text:
		_lock.lock()
		_texts.append(text)
		_lock.unlock()


func take_all():
	return take_containing("")


func take_containing(part):
	_lock.lock()
	var taken = _texts.filter(func(text): return part.is_empty() or part in text)
	_texts = _texts.filter(func(text): return text not in taken)
	_lock.unlock()
	return taken
