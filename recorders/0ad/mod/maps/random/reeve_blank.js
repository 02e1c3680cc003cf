// Without a window the game will not start unless it has a map. This one costs no time, and the real match replaces it.
Engine.LoadLibrary("rmgen");

var g_Map = new RandomMap(0, "whiteness");
g_Map.ExportMap();
