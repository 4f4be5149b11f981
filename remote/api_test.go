package remote

import (
	"fmt"
	"testing"

	"github.com/carina-engine/carina/internal/apilist"
)

func TestTheMethodsAreAsListed(t *testing.T) {
	var lines []string
	for name, m := range methods {
		for i, param := range m.params {
			lines = append(lines, fmt.Sprintf("%s: parameter %d is %s", name, i+1, param))
		}
	}
	apilist.Check(t, "remote", lines)
}
