// Package messages tells the typings what package network has defined, without
// either importing the other.
package messages

import (
	"reflect"

	"github.com/carina-engine/carina/ecs"
)

// Types is a local resource.
type Types struct {
	// ByName holds the struct of each message.
	ByName map[string]reflect.Type
}

// In returns a world's messages. It adds no resource to one without a network.
func In(w *ecs.World) map[string]reflect.Type {
	for id := range ecs.ID(w.Components()) {
		if w.Info(id).Type == reflect.TypeFor[Types]() {
			return ecs.Resource[Types](w).ByName
		}
	}
	return nil
}
