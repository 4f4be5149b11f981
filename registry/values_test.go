package registry_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/registry"
)

func TestValuesAreACopyInMembersForms(t *testing.T) {
	list := []any{1, "a"}
	v, err := registry.NewValues(map[string]any{"list": list, "at": geom.V3(1, 2, 3), "none": nil})
	list[0] = 2
	want := map[string]any{"list": []any{1.0, "a"}, "at": geom.V3(1, 2, 3), "none": nil}
	if err != nil || !reflect.DeepEqual(v.Map(), want) {
		t.Fatalf("got %v, %v", v.Map(), err)
	}
	if same, _ := registry.Convert[registry.Values](want); !v.Equal(same) || v.Equal(registry.Values{}) {
		t.Error("Equal does not follow the contents")
	}
	if _, err := registry.NewValues(map[string]any{"done": func() {}}); err == nil || !strings.Contains(err.Error(), "done: ") {
		t.Errorf("a function gave %v", err)
	}
}
