extends RefCounted
## The TCP connection to Reeve. Nothing here blocks.

const DEFAULT_PORT := 7383
const MOST_UNSENT := 64 << 20
const LONGEST_REQUEST := 64 << 10
const NEWLINE := 10

var is_open := false
## How many bytes Reeve has yet to take.
var unsent := 0
## When Reeve last said something that made sense, in milliseconds.
var heard_at := 0

var _port := DEFAULT_PORT
var _peer := StreamPeerTCP.new()
var _outbox: Array[PackedByteArray] = []
var _next_out := 0
var _inbox := PackedByteArray()
var _json := JSON.new()


func _init() -> void:
	var asked := OS.get_environment("REEVE_PORT").to_int()
	if asked > 0 and asked < 65536:
		_port = asked


## Begins an attempt to connect, or sees how the last one went.
func try_to_open() -> bool:
	if OS.has_feature("web"):
		return false
	if _peer.get_status() in [StreamPeerTCP.STATUS_NONE, StreamPeerTCP.STATUS_ERROR]:
		close()
		_peer.connect_to_host("127.0.0.1", _port)
	_peer.poll()
	if _peer.get_status() != StreamPeerTCP.STATUS_CONNECTED:
		return false
	# With nobody listening, the system may give us the very port that we call, and so ourselves.
	if _peer.get_local_port() == _port:
		close()
		return false
	_peer.set_no_delay(true)
	heard_at = Time.get_ticks_msec()
	is_open = true
	return true


## Makes sure of a connection on which nothing has been sent: Reeve drops one that is long silent.
func renew() -> void:
	_peer.poll()
	try_to_open()


func is_opening() -> bool:
	return _peer.get_status() == StreamPeerTCP.STATUS_CONNECTING


func close() -> void:
	_peer.disconnect_from_host()
	is_open = false
	unsent = 0
	_outbox.clear()
	_next_out = 0
	_inbox.clear()


func send(text: String) -> void:
	if not is_open:
		return
	var bytes := text.to_utf8_buffer()
	_outbox.append(bytes)
	unsent += bytes.size()
	_send_what_fits()
	if unsent > MOST_UNSENT:
		close()


## The requests that have come since the last call.
func receive() -> Array[Dictionary]:
	var requests: Array[Dictionary] = []
	if unsent > 0:
		_send_what_fits()
	_peer.poll()
	if _peer.get_status() != StreamPeerTCP.STATUS_CONNECTED:
		close()
		return requests
	var waiting := _peer.get_available_bytes()
	if waiting <= 0:
		return requests
	var bytes: PackedByteArray = _peer.get_partial_data(mini(waiting, LONGEST_REQUEST))[1]
	_inbox.append_array(bytes)
	var start := 0
	var stop := _inbox.find(NEWLINE)
	while stop >= 0:
		_read_line(_inbox.slice(start, stop).get_string_from_utf8().strip_edges(), requests)
		start = stop + 1
		stop = _inbox.find(NEWLINE, start)
	_inbox = _inbox.slice(start)
	if _inbox.size() > LONGEST_REQUEST:
		close()
	return requests


# Other lines do not count as heard, so that a stranger on the port cannot keep the game paused.
func _read_line(line: String, requests: Array[Dictionary]) -> void:
	if line.is_empty():
		heard_at = Time.get_ticks_msec()
	elif _json.parse(line) == OK and _json.data is Dictionary:
		var request: Dictionary = _json.data
		if request.has("request"):
			heard_at = Time.get_ticks_msec()
			requests.append(request)


func _send_what_fits() -> void:
	while _next_out < _outbox.size():
		var bytes := _outbox[_next_out]
		var outcome := _peer.put_partial_data(bytes)
		if outcome[0] != OK:
			close()
			return
		var sent: int = outcome[1]
		unsent -= sent
		if sent < bytes.size():
			if sent > 0:
				_outbox[_next_out] = bytes.slice(sent)
			break
		_next_out += 1
	# Dropping sent pieces one by one would shift a long backlog over and over.
	if _next_out * 2 >= _outbox.size():
		_outbox = _outbox.slice(_next_out)
		_next_out = 0
