package scriptjs

func (b *behaviours) reloaded() {}
