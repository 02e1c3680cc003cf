extends SceneTree
## Compiles every script of a project, with Godot's warnings as errors. `tools/godot.sh lint` runs it.
##
## Godot's own --check-only does not know of autoloads.

const WARNINGS := "debug/gdscript/warnings/"

var _checked := 0
var _failed := 0


func _initialize() -> void:
	for setting in ProjectSettings.get_property_list():
		var key: String = setting["name"]
		var level: Variant = ProjectSettings.get_setting(key) if key.begins_with(WARNINGS) else null
		if level is int and level == 1:
			ProjectSettings.set_setting(key, 2)
	ProjectSettings.settings_changed.emit()
	# Checking is no game, and must not link to a Reeve that happens to be open.
	root.get_node("Reeve").free()
	_check_folder("res://")
	print("%d scripts, %d with errors" % [_checked, _failed])
	quit(1 if _failed > 0 or _checked == 0 else 0)


func _check_folder(folder: String) -> void:
	for file in DirAccess.get_files_at(folder):
		var path := folder.path_join(file)
		if file.get_extension() == "gd" and file != "check.gd":
			_checked += 1
			var script: GDScript = load(path)
			# Those of the autoload were compiled before the warnings became errors.
			if script == null or script.reload(true) != OK:
				_failed += 1
	for inner in DirAccess.get_directories_at(folder):
		_check_folder(folder.path_join(inner))
