package link

import "time"

const (
	startCredit = 2 * time.Second
	maxCredit   = 30 * time.Second
)

// An allowance is a token bucket. A stalled path delivers at once all that the
// peer sent meanwhile, so the bucket is deep; but it starts shallow, since no
// stall is older than the connection.
type allowance struct {
	rate         float64 // a second; negative for no limit
	tokens, most float64
	last         time.Time
}

// newAllowance always has room for one take of the largest size.
func newAllowance(rate, largest int, now time.Time) allowance {
	r := float64(rate)
	return allowance{
		rate:   r,
		tokens: max(r*startCredit.Seconds(), float64(largest)),
		most:   max(r*maxCredit.Seconds(), float64(largest)),
		last:   now,
	}
}

func (a *allowance) take(n int, now time.Time) bool {
	if a.rate < 0 {
		return true
	}
	if a.tokens < a.most {
		a.tokens = min(a.most, a.tokens+a.rate*now.Sub(a.last).Seconds())
	}
	a.last = now
	a.tokens -= float64(n)
	return a.tokens >= 0
}

// excuse credits, past the bucket's depth, a time for which this side was not
// reading.
func (a *allowance) excuse(stall time.Duration, now time.Time) {
	a.tokens += a.rate * stall.Seconds()
	a.last = now
}
