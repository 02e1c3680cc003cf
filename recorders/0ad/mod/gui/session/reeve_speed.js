// The launcher sets the pace. At a higher speed the game would play several turns for each step that it is asked for.
GameSpeedControl.prototype.onSelectionChange = function() {
    Engine.SetSimRate(1);
};
