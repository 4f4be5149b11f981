package shell

// Cover shows a panel for a while, as a workspace does with its own. uncover brings back
// the one that showed before, unless another has been chosen since.
func (p *Pane) Cover() (uncover func()) {
	d, was := p.dock, p.dock.current
	if was != p {
		p.covers = was
	}
	d.show(p)
	return func() {
		p.covers = nil
		if d.current == p && was != nil && was.Alive() {
			d.show(was)
		}
	}
}
