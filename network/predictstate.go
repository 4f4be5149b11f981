package network

import "github.com/carina-engine/carina/ecs"

// predicts reports whether replication must leave a component of a replica alone.
func (*Plugin) predicts(ecs.Entity, ecs.ID) bool { return false }
