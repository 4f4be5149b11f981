package typings

import (
	"maps"
	"slices"

	"github.com/carina-engine/carina/internal/messages"
)

// messages declares those of the network. Without a game, any is accepted.
func (w *writer) messages(game *Game) {
	types := messages.In(w.r.World())
	declare := func(name, doc string, way direction) {
		if w.line("", doc, "export interface %s {", name); game == nil {
			w.line("  ", "", "[name: string]: Untyped;")
		}
		for _, message := range slices.Sorted(maps.Keys(types)) {
			w.line("  ", "", "%s: %s;", key(message), w.spell(types[message], way))
		}
		w.end()
	}
	declare("Messages", "The network's messages by name, as they arrive.", got)
	declare("SentMessages", "The same as they are sent, where a field that is left out is zero.", given)
}
