package model

import (
	"fmt"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/registry"
)

type server struct{}

// Posed returns how many models the last frame posed to draw them.
func (p *Plugin) Posed() int { return p.stage.posed }

func (p *Plugin) registerService(r *registry.Registry) {
	registry.ServiceAs(r, "model", "ModelServer", server{}).Doc("How the models are drawn.").
		Property("posed", "How many models the last frame posed to draw them.", func(ecs.Entity) int { return p.Posed() }, nil).
		Property("fullRate", "The share of the view's height below which a model is posed less often; with 0, all are posed in every frame.",
			func(ecs.Entity) float32 { return p.FullRate },
			func(_ ecs.Entity, share float32) error {
				if share < 0 {
					return fmt.Errorf("expected 0 or more, got %v", share)
				}
				p.FullRate = share
				return nil
			})
}
