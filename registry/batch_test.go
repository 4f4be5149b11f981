package registry_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/snapshot"
)

func TestABatchSharesNoMemoryAndChecksEachEntity(t *testing.T) {
	type Sack struct {
		Items []int
		Size  int
	}
	w := ecs.NewWorld()
	r := registry.New(w, snapshot.New(w))
	registry.Component[Sack](r).Class("").Check(func(s *Sack) error {
		if s.Size < len(s.Items) {
			return errors.New("too small")
		}
		return nil
	})
	shared := map[string]any{"items": []any{1, 2}}
	made, err := r.SpawnMany("Sack", 2, shared, func(i int) (map[string]any, error) { return map[string]any{"size": 3 - i}, nil })
	if err != nil {
		t.Fatal(err)
	}
	sacks := ecs.NewMap[Sack](w)
	sacks.Get(made[0]).Items[0] = 9
	if got := fmt.Sprint(*sacks.Read(made[0]), *sacks.Read(made[1])); got != "{[9 2] 3} {[1 2] 2}" {
		t.Errorf("the sacks are %s", got)
	}
	_, err = r.SpawnMany("Sack", 5, shared, func(i int) (map[string]any, error) { return map[string]any{"size": 3 - i}, nil })
	if count := ecs.NewQuery1[Sack](w).Count(); fmt.Sprint(err) != "new Sack 2: too small" || count != 2 {
		t.Errorf("there are %d sacks after the error %v", count, err)
	}
}
