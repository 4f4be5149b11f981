package core

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/level"
)

const (
	pluginFolder  = "editor"
	lastSceneFile = "user:editor/last-scene.txt"
)

type startUp struct {
	asked       asset.ID                  // the scene that the game's code last switched to
	waiting     []func(ecs.Entity, error) // those of Go's hooks that wait for it
	booted      bool
	pluginNames []string
	listAt      float64
	ran         map[asset.ID]bool // the entry and the plugins that have run without an error
}

// switching keeps the game's code from replacing the edited scene. A script's promise is
// never settled, so what awaits it cannot change the scene either.
func (c *Core) switching(source asset.ID, settle func(ecs.Entity, error)) bool {
	if c.mode != Editing {
		return false
	}
	if c.asked = source; !c.booted {
		c.waiting = append(c.waiting, settle)
	}
	return true
}

func (c *Core) switched() {
	if !c.started {
		c.own = c.sceneObjects()
	}
}

// Start runs the entry and the plugins' scripts, opens a scene, and then a file of any
// kind if one is given. What goes wrong is shown, as ever. The App is open by then, or in
// its last OnOpen hook.
func (c *Core) Start(file asset.ID) {
	var named asset.ID
	if file != "" {
		if file = c.FileID(string(file)); level.IsScene(string(file)) {
			named = file
		}
	}
	if len(c.waiting) > 0 {
		root, err := c.Levels.SwitchNow(cmp.Or(named, c.asked))
		for _, settle := range c.waiting {
			settle(root, err)
		}
	}
	c.booted, c.waiting, c.ran = true, nil, map[asset.ID]bool{}
	if level.IsScene(string(c.Entry)) {
		c.asked = c.Entry
	}
	entry := func() error { // each play runs it again, and the game may have gained one by then
		if c.Entry == "" || level.IsScene(string(c.Entry)) {
			return nil
		}
		return c.RunEntry()
	}
	c.noteRun(c.Entry, c.Boot(entry))
	unloadable := c.firstScene(named)
	c.started, c.own = true, nil
	c.sceneReplaced()
	c.runScripts()
	if unloadable != "" {
		c.showMistake(unloadable)
	}
	if file != "" && named == "" {
		_ = c.Open(file, 0) // it is shown
	}
	c.offerRecovered()
}

// firstScene makes sure that there is a scene, and returns the file that it should have
// been if that has a mistake.
func (c *Core) firstScene(named asset.ID) (unloadable asset.ID) {
	source := c.Levels.Source(c.Root())
	wanted := cmp.Or(named, source, c.asked)
	if last, _ := c.App.Assets.Read(lastSceneFile); wanted == "" && c.Root().IsZero() && level.IsScene(string(last)) && c.App.Assets.Exists(asset.ID(last)) == nil {
		wanted = asset.ID(last)
	}
	if wanted != "" {
		wanted = c.FileID(string(wanted))
		text, err := c.readScene(wanted)
		if err == nil && (source == "" || c.FileID(string(source)) != wanted) {
			_, err = c.Levels.SwitchNow(wanted)
		} else if err == nil { // code has loaded it, perhaps before the entry defined its components
			c.noteGuests(c.own)
			err = c.hooks.Scenes.Fit(wanted, text)
		}
		if c.noteLoad(wanted, err); err == nil {
			c.scene.adopt(wanted, text)
			c.noteGuests(c.own)
			return ""
		} else if c.App.Assets.Exists(wanted) == nil {
			unloadable = wanted
		}
	}
	if source != "" || c.Root().IsZero() {
		c.Fail(c.emptyScene())
	}
	c.noteGuests(nil)
	return unloadable
}

func (c *Core) noteRun(script asset.ID, err error) {
	// Only a script's code can safely run again.
	if c.ran[script] = err == nil || !isScript(script); err == nil {
		c.SetProblems("run " + string(script))
	} else {
		c.report("run "+string(script), err)
	}
}

func isScript(file asset.ID) bool {
	return slices.Contains(fileKinds["script"], strings.ToLower(path.Ext(string(file))))
}

// watchPlugins looks for new files, of which the assets' watcher tells nothing.
func (c *Core) watchPlugins() {
	const seconds = 2
	if c.now >= c.listAt && c.mode == Editing && c.gesture == nil {
		c.listAt = c.now + seconds
		if names, _ := c.App.Assets.List(pluginFolder); !slices.Equal(names, c.pluginNames) {
			c.runScripts()
		}
	}
}

// runScripts runs the entry and the plugins that are new, or have failed so far. The
// others follow hot reloads.
func (c *Core) runScripts() {
	c.adoptEntry()
	c.pluginNames, _ = c.App.Assets.List(pluginFolder) // most games have none
	scripts := []asset.ID{c.Entry}
	for _, name := range c.pluginNames {
		if id := asset.ID(pluginFolder + "/" + name); isScript(id) && !strings.HasPrefix(name, ".") && !strings.Contains(name, ".d.") && !strings.Contains(name, ".test.") {
			scripts = append(scripts, id)
		}
	}
	for id := range c.ran {
		if !slices.Contains(scripts, id) {
			c.SetProblems("run " + string(id))
		}
	}
	if scripts = slices.DeleteFunc(scripts, func(id asset.ID) bool { return c.ran[id] }); len(scripts) == 0 {
		return
	}
	defer c.reloading(true)()
	for _, id := range scripts {
		c.noteRun(id, c.Scripts.Run(id))
	}
}
