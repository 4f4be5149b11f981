// Package messages tells the typings what package network has defined, without
// either importing the other.
package messages

import (
	"reflect"

	"github.com/carina-engine/carina/ecs"
)

// Types is a local resource: the struct of each message, by name.
type Types struct{ byName map[string]reflect.Type }

// Of returns a world's messages, to read or to add to.
func Of(w *ecs.World) map[string]reflect.Type {
	t := ecs.Resource[Types](w)
	if t.byName == nil {
		t.byName = map[string]reflect.Type{}
	}
	return t.byName
}
