package core

import "cmp"

// withholding reports whether the scene has values that wait for their files' repair.
func (c *Core) withholding() bool { return len(c.hooks.Scenes.Withheld()) > 0 }

// retryWithheld gives the scene the values whose files have been repaired, which is no step.
func (c *Core) retryWithheld() {
	if c.withholding() {
		defer c.reloading(false)()
		c.Fail(c.refit(false))
	}
}

// listWithheld makes problems of the values that still wait.
func (c *Core) listWithheld() {
	var list []Problem
	for _, err := range c.hooks.Scenes.Withheld() {
		p := c.ProblemOf(err.Error())
		p.File = cmp.Or(p.File, c.scene.file)
		list = append(list, p)
	}
	c.SetProblems("withheld", list...)
}
