package suggest

import (
	"strings"
	"testing"
)

func TestDistance(t *testing.T) {
	for _, c := range []struct {
		a, b string
		want int
	}{{"", "abc", 3}, {"kitten", "sitting", 3}, {"position", "positoin", 1}, {"same", "same", 0}} {
		if got := distance([]rune(c.a), []rune(c.b)); got != c.want {
			t.Errorf("distance(%q, %q) = %d, want %d", c.a, c.b, got, c.want)
		}
	}
}

func TestHint(t *testing.T) {
	names := []string{"scale", "position", "rotation", "Idle", "Talk", "Walking_B", "Walking_A", "1H_Melee_Attack_Chop"}
	for word, want := range map[string]string{
		"Positiom":                 `; did you mean "position"?`,
		"Walk":                     `; did you mean "Walking_A"?`,
		"attack":                   `; did you mean "1H_Melee_Attack_Chop"?`,
		"Idle_Standing":            `; did you mean "Idle"?`,
		"Swim":                     "",
		"xyzzy":                    "",
		strings.Repeat("e", 1<<20): "",
	} {
		if got := Hint(word, names); got != want {
			t.Errorf("Hint(%.10q) = %q, want %q", word, got, want)
		}
	}
	if got := Hint("x", nil); got != "" {
		t.Errorf("with no candidates: %q", got)
	}
}

func TestTheHintComesBeforeTheList(t *testing.T) {
	for word, want := range map[string]string{"fir": `; did you mean "fire"? There is fire`, "snow": ": there is fire"} {
		if got := Then(Hint(word, []string{"fire"}), "there is fire"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
