package inspector

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

var numberStart = regexp.MustCompile(`^(0x[0-9a-f]+|(\d+\.?\d*|\.\d+)(e[-+]?\d+)?|infinity|inf|pi)`)

// evaluate reads a number, or a sum such as "(1+2)*pi/4".
func evaluate(text string) (float64, error) {
	const longest = 256
	p := sum{rest: strings.NewReplacer("°", "", "−", "-").Replace(strings.ToLower(text))}
	if len(text) <= longest {
		if x := p.terms(); !p.failed && strings.TrimSpace(p.rest) == "" && !math.IsNaN(x) {
			return x, nil
		}
	}
	return 0, fmt.Errorf("%.40q is not a number such as 1.5, or a sum such as 3/4", text)
}

type sum struct {
	rest   string
	failed bool
}

func (p *sum) take(sign string) (found bool) {
	p.rest, found = strings.CutPrefix(strings.TrimSpace(p.rest), sign)
	return found
}

func (p *sum) terms() float64 {
	for x := p.factors(); ; {
		switch {
		case p.take("+"):
			x += p.factors()
		case p.take("-"):
			x -= p.factors()
		default:
			return x
		}
	}
}

func (p *sum) factors() float64 {
	for x := p.number(); ; {
		switch {
		case p.take("*"):
			x *= p.number()
		case p.take("/"):
			x /= p.number()
		default:
			return x
		}
	}
}

func (p *sum) number() float64 {
	switch {
	case p.take("-"):
		return -p.number()
	case p.take("+"):
		return p.number()
	case p.take("("):
		x := p.terms()
		p.failed = p.failed || !p.take(")")
		return x
	}
	word := numberStart.FindString(p.rest)
	if p.rest = p.rest[len(word):]; word == "pi" {
		return math.Pi
	} else if strings.HasPrefix(word, "0x") {
		word += "p0"
	}
	x, err := strconv.ParseFloat(word, 64)
	p.failed = p.failed || err != nil
	return x
}
