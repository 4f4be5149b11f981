package scriptjs

import "github.com/carina-engine/carina/scriptjs/internal/loader"

func (b *behaviours) reloaded(map[*loader.Module]bool) {}
