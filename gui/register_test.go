package gui

import (
	"strings"
	"testing"
)

// A member that hides one of these makes its class no Handle for TypeScript.
func TestNoClassHidesWhatEveryObjectHas(t *testing.T) {
	k := newKit(t, nil)
	names := strings.Fields("alive path name parent children add remove has destroy")
	for _, m := range k.Registry.Common().Members() {
		names = append(names, m.Name)
	}
	for _, typ := range k.Registry.Types() {
		for _, name := range names {
			if (strings.HasSuffix(typ.Name, baseClass) || typ.Name == "GUIServer") && typ.Has(name) {
				t.Errorf("%s has a member %q", typ.Name, name)
			}
		}
	}
}

func TestAddingAWidgetAgainReturnsIt(t *testing.T) {
	k := newKit(t, nil)
	first := Add[Button](k.Root(), "menu/ok", "PrimaryButton")
	if Add[Button](k.Root(), "menu/ok") != first || Add[Button](k.Root(), "menu/ok", "PrimaryButton") != first {
		t.Error("there is another button")
	}
	if _, err := Create[Label](k.Root(), "menu/ok"); err == nil {
		t.Error("a label was made over the button")
	}
}

func TestTheInterfaceCostsNothingUntilItIsUsed(t *testing.T) {
	k := newKit(t, nil)
	k.keys("tab", "mouse:left")
	if k.Screen().Alive() || k.Pop().Alive() || len(k.Screens()) > 0 || k.WantsPointer() || k.ctx != nil {
		t.Error("the toolkit has started")
	}
}
