package loader

import (
	"testing"

	"github.com/dlclark/regexp2/v2"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/scriptjs/internal/guard"
)

// The entry module is compiled before any interpreter exists, as in this process.
func TestTheFirstModulesRegularExpressionsHaveATimeout(t *testing.T) {
	New(asset.New())
	if regexp2.DefaultMatchTimeout != guard.MaxCallTime {
		t.Errorf("a match may take %v", regexp2.DefaultMatchTimeout)
	}
}
