package anim

import (
	"fmt"
	"strings"

	"github.com/carina-engine/carina/internal/suggest"
)

// names numbers the things of one kind, and words the errors about them.
type names struct {
	owner, kind string // such as "the graph" and "layer"
	list        []string
	index       map[string]int
}

func (n *names) add(name string) error {
	if _, taken := n.index[name]; taken {
		return fmt.Errorf("%s has a %s %.80q already", n.owner, n.kind, name)
	} else if name == "" {
		return fmt.Errorf("a %s needs a name", n.kind)
	}
	if n.index == nil {
		n.index = map[string]int{}
	}
	n.index[name], n.list = len(n.list), append(n.list, name)
	return nil
}

func (n *names) find(name string) (int, error) {
	if i, ok := n.index[name]; ok {
		return i, nil
	} else if len(n.list) == 0 {
		return 0, fmt.Errorf("%s has no %ss, so none is called %.80q", n.owner, n.kind, name)
	}
	return 0, fmt.Errorf(`%s has no %s %.80q%s`, n.owner, n.kind, name,
		suggest.Then(suggest.Hint(name, n.list), fmt.Sprintf(`its %ss are "%s"`, n.kind, strings.Join(n.list, `", "`))))
}

func finite[T float32 | float64](x T) bool { return x*0 == 0 }

// checkSeconds refuses what cannot be a length of time.
func checkSeconds[T float32 | float64](what string, x T) error {
	if x < 0 || !finite(x) {
		return fmt.Errorf("%s must be zero or more, not %v", what, x)
	}
	return nil
}

func checkFinite(what string, x float32) error {
	if !finite(x) {
		return fmt.Errorf("%s must be a finite number, not %v", what, x)
	}
	return nil
}

func checkWeight(x float32) error {
	if !(x >= 0 && x <= 1) {
		return fmt.Errorf("the weight must be from 0 to 1, not %v", x)
	}
	return nil
}

func checkMode(m Mode) error {
	if m > PingPong {
		return fmt.Errorf("there is no mode %d", m)
	}
	return nil
}

func orOne(x *float32) float32 {
	if x == nil {
		return 1
	}
	return *x
}
