package editor

import (
	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/editor/internal/core"
	"github.com/carina-engine/carina/internal/editing"
	"github.com/carina-engine/carina/internal/editing/launch"
)

func init() { launch.Open = open }

func open(a *app.App, g launch.Game) (start func(), err error) {
	c, err := core.New(a)
	if err == nil {
		_, err = openPanes(c)
	}
	if err != nil {
		return nil, err
	}
	editing.Of(a.World).Failed = func(err error) { a.Log.Error(err.Error()) }
	return func() {
		if g.Entry != "" {
			a.Fail(g.RunEntry())
		}
		a.Fail(a.Systems.Plan())
		a.Fail(c.Finish())
		if g.File == "" {
			c.Start("")
		} else {
			c.Start(c.FileID(g.File))
		}
	}, nil
}
