//go:build !purego

package solve

//go:noescape
func prepareAVX2(b *block, n int, states *state, contacts *Contact, t *tuning)

//go:noescape
func warmAVX2(b *block, n int, states *state, contacts *Contact, t *tuning)

//go:noescape
func landAVX2(b *block, n int, states *state, contacts *Contact, t *tuning)

//go:noescape
func pushAVX2(b *block, n int, states *state, contacts *Contact, t *tuning)

//go:noescape
func relaxAVX2(b *block, n int, states *state, contacts *Contact, t *tuning)

//go:noescape
func rollAVX2(b *block, n int, states *state, contacts *Contact, t *tuning)

//go:noescape
func aimAVX2(b *block, n int, states *state, contacts *Contact, t *tuning)

//go:noescape
func bounceAVX2(b *block, n int, states *state, contacts *Contact, t *tuning)
